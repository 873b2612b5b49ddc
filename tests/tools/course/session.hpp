// `course` on a pseudo-terminal of its own, as a student has it.
#pragma once

#include <sys/types.h>

#include <string>

#include "checkout.hpp"

namespace course {

class Session {
public:
    // Runs `command` with sh in the checkout's root, on a screen of 80 by 24.
    Session(const Checkout& checkout, const std::string& command);
    ~Session();
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    void type(const std::string& keys) const;
    void send(int signal) const;

    // Waits for `text`, and returns all that came since the last call up to its end, less the
    // escape sequences. Fails the test if it does not come.
    std::string expect(const std::string& text);

    // Waits for the end, and returns the status as a shell gives it.
    int finish();

    // Whether the terminal echoes and waits for Enter, as a shell needs it to.
    [[nodiscard]] bool is_usual() const;

    [[nodiscard]] const std::string& bytes() const { return bytes_; }

private:
    void listen();

    int master_ = -1;
    int slave_ = -1;  // Held open, so that its settings outlast the program.
    pid_t child_ = 0;
    std::string bytes_;
    std::size_t consumed_ = 0;
};

// Waits until `condition` holds. False if it never does.
bool eventually(const std::function<bool()>& condition);

}  // namespace course
