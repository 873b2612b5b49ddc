// Code that runs on the device's fibers: a kernel, or a host function with its parallel regions.
#pragma once

#include "host_arrays.hpp"
#include "league.hpp"
#include "memory.hpp"

#include <offload/report.hpp>

namespace offload::detail {

class Execution {
public:
    Execution(const Execution&) = delete;
    Execution& operator=(const Execution&) = delete;
    virtual ~Execution() = default;

    /// What the calling host thread is in the middle of, if anything.
    static Execution* current() { return current_; }

    virtual void access(const Range& range, Access access) = 0;
    /// The running thread made an atomic operation, or took a lock.
    virtual void count_atomic() = 0;
    /// Ends the execution at a construct that the device cannot run.
    virtual void unsupported(const char* what, Location location) = 0;
    [[nodiscard]] virtual bool on_device() const = 0;

    [[nodiscard]] League& league() { return league_; }

protected:
    Execution(Timeline& timeline, OperationId operation, League::Stacks stacks)
        : league_(timeline, operation, stacks) {}

    void execute(Body body, void* argument) {
        current_ = this;
        league_.run(body, argument);
        current_ = nullptr;
    }

private:
    static inline thread_local Execution* current_ = nullptr;

    League league_;
};

}  // namespace offload::detail
