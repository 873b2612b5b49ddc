// A checked run for tests of OpenMP on the host. One test object serves two runs: one with
// simulated threads, and a native one.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "course/floors.hpp"
#include "course/test.hpp"

namespace course::openmp {

// An array that messages call by `name`: use the name of the function's parameter.
struct Array {
    template <typename T>
    Array(const char* array_name, const std::vector<T>& values)
        : name(array_name), data(values.data()), bytes(values.size() * sizeof(T)) {}

    std::string name;
    const void* data;
    std::size_t bytes;
};

// False in the native run.
bool simulated();

// Calls `work`. With simulated threads, it fails on a race, and if one thread does nearly all the
// work of a large run (Floor::many_threads).
// Returns false if `work` ended early, at a construct that cannot be simulated. The verdict then
// says so. Leave its results unchecked: the native run checks them.
[[nodiscard]] bool run(const std::vector<Array>& arrays, const std::function<void()>& work);

}  // namespace course::openmp
