// Device threads are fibers that take turns on one host thread, each running until it reaches a
// barrier or its end. So a run does not depend on the host's cores or on their load.
#pragma once

#include "memory.hpp"

#include <ucontext.h>

#include <cstddef>
#include <cstdint>

namespace offload::detail {

using Body = void (*)(void*);

class Fiber {
public:
    /// In a kernel, stack 0 is for the code outside parallel regions, and thread t has stack t + 1.
    static constexpr int stack_count = 1025;

    /// The fiber takes `count` stacks, from `stack` on, as one.
    Fiber(int stack, int count, Body body, void* argument);
    Fiber(const Fiber&) = delete;
    Fiber& operator=(const Fiber&) = delete;
    ~Fiber() = default;

    /// Runs the fiber until it calls yield() or ends.
    void resume();
    [[nodiscard]] bool finished() const { return finished_; }

    /// Returns from the running fiber to whoever resumed it.
    static void yield();
    /// The stack that holds the address, or -1.
    static int stack_of(std::uintptr_t address);

private:
    static void enter();

    Body body_;
    void* argument_;
    bool finished_ = false;
    ucontext_t context_{};
    ucontext_t caller_{};
};

}  // namespace offload::detail
