// Checked runs for Kokkos tests. The Serial back end has one thread and one memory, so a right
// result alone proves little. See docs/portability.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "course/test.hpp"

namespace course::kokkos {

// Starts Kokkos, unless it has started. Call this before you make a view. It ends with the program.
void start();

// A contiguous view that stands for one in a GPU's memory. Messages call it by its label.
struct DeviceView {
    template <typename View>
    DeviceView(const View& view)  // NOLINT(google-explicit-constructor): tests list their views
        : label(view.label()), data(view.data()), size(view.size()), element(sizeof *view.data()) {}

    std::string label;
    const void* data;
    std::size_t size;
    std::size_t element;
};

// What happened to one DeviceView.
struct Usage {
    std::uint64_t kernel_reads = 0;  // Of the view, and of deep copies of it.
    std::uint64_t host_reads = 0;    // Of deep copies of it.
    bool changed_by_kernel = false;
    bool copied_into = false;
};

struct Report {
    bool watched = false;  // If false, reads and all that follows `reductions` are not counted.
    std::map<std::string, Usage> views;
    int reductions = 0;
    std::uint64_t accesses = 0;  // By kernels, to elements of any view.
    std::uint64_t longest = 0;   // The accesses of each kernel's longest iteration, added up.
    std::uint64_t atomics = 0;
    std::uint64_t host_reads = 0;  // Of elements of any view.
};

// Calls `work`, which messages call `name`. Fails if the host touches one of the views, if a kernel
// uses a local variable of the host, if two iterations race, or if a floor is missed: kernels must
// read each large input (on_device), and single iterations must not do most of the work
// (many_threads).
Report run(const std::string& name, const std::vector<DeviceView>& inputs,
           const std::vector<DeviceView>& outputs, const std::function<void()>& work);

// Fails if single iterations made more than `share` of the accesses.
void require_spread(const std::string& name, const Report& report, double share);

}  // namespace course::kokkos
