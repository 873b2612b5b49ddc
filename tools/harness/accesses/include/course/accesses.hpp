// An answer's accesses to memory, for the models that run a library's parallel loops on the CPU.
#pragma once

#include <cstdint>
#include <unordered_map>

namespace course::accesses {

enum class Use { read, write, atomic };

// `observer` is called before each access, on the thread that makes it. Null ends that.
using Observer = void (*)(std::uintptr_t address, Use use);
void set_observer(Observer observer);

// Hides this thread's accesses while it lives. The harness needs that because the linker may give
// it the answer's copy of an inline function.
class Unobserved {
public:
    Unobserved();
    Unobserved(const Unobserved&) = delete;
    Unobserved& operator=(const Unobserved&) = delete;
    ~Unobserved();
};

// Finds two iterations of one parallel loop that use the same address, where one of them writes.
// The order in which they happen to run does not matter.
class RaceFinder {
public:
    // True if this access races with an earlier one. Loops and iterations count from 1. Atomic
    // accesses are ignored, because libraries build them from a plain read and a compare-and-swap.
    bool races(std::uintptr_t address, Use use, std::uint64_t loop, std::uint64_t iteration);

private:
    struct Users {
        std::uint64_t loop = 0;
        std::uint64_t first = 0;
        bool shared = false;
        bool written = false;
    };
    std::unordered_map<std::uintptr_t, Users> users_;
};

}  // namespace course::accesses
