// Checked runs for tests of the C++ parallel algorithms. See docs/portability.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "course/test.hpp"

namespace course::stdpar {

// One kind of work that the answer must share out. Messages call it `name`.
struct Work {
    // Calls of a function that the test defines, and that calls `count`.
    explicit Work(const std::string& function) : name("calls of " + function) {}

    // Accesses to the elements of an array.
    template <typename T>
    Work(const std::string& label, const std::vector<T>& array)
        : name("accesses to `" + label + "`"),
          data(array.data()),
          size(array.size()),
          bytes(size * sizeof(T)) {}

    std::string name;
    const void* data = nullptr;
    std::size_t size = 0;
    std::size_t bytes = 0;

    // In the last run.
    std::uint64_t total = 0;
    std::uint64_t outside = 0;  // Not in a parallel algorithm.
    std::uint64_t locked = 0;   // In one, with a mutex held.
    std::uint64_t longest = 0;  // For the longest element of each algorithm, added up.
};

// Counts one call or access. Any thread may do so. It does nothing outside `run`.
void count(Work& work);

// Calls `answer` with four threads, however many cores there are. Fails if two elements' calls
// race, or if a floor is missed: a parallel algorithm must run (on_device), and each kind of `work`
// must be shared out (many_threads).
void run(const std::vector<Work*>& work, const std::function<void()>& answer);

// Fails if more than `share` of the work could not be done at the same time as the rest.
void require_spread(const Work& work, double share);

}  // namespace course::stdpar
