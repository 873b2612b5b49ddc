// The terminal's size, and its keys one at a time.
#pragma once

#include <chrono>
#include <cstddef>
#include <optional>

namespace course {

struct ScreenSize {
    std::size_t columns = 100;
    std::size_t rows = 24;

    bool operator==(const ScreenSize&) const = default;
};

// Of stdout. The defaults if that is no terminal.
ScreenSize screen_size();

// A key is its character, or one of these.
enum Key : int { key_escape = 27, key_up = 256, key_down, key_page_up, key_page_down, key_other };

// While one lives, keys come without Enter and without echo. The terminal is put back as it was on
// destruction, on Ctrl-Z, and on every fatal signal that can be caught. There is one at a time.
class Keyboard {
public:
    Keyboard();
    ~Keyboard();
    Keyboard(const Keyboard&) = delete;
    Keyboard& operator=(const Keyboard&) = delete;

    [[nodiscard]] bool is_terminal() const { return is_terminal_; }

    // Both wait at most that long, and throw Interrupted if this process has been asked to stop.
    std::optional<int> read(std::chrono::milliseconds patience);
    static void wait(std::chrono::milliseconds time);

    // Whether something else may have written on the screen since the last call.
    static bool take_resumed();

    // For a forked child, which must neither catch these signals nor touch the terminal.
    static void disown();

private:
    bool is_terminal_;
    bool ended_ = false;
};

}  // namespace course
