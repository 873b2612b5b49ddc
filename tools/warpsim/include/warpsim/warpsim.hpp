// How a program that runs on warpsim, usually a test, asks what happened.
#pragma once

#include <cstddef>
#include <string>

#include "warpsim/report.hpp"

#pragma GCC visibility push(default)
namespace warpsim {

// The simulated device. Limits that are not listed are those of compute capability 8.0.
struct DeviceModel {
    std::string name = "warpsim";
    int major = 8;  // Only reported: kernels run the same whatever it is.
    int minor = 0;
    int multiprocessors = 16;
    int clock_khz = 1'410'000;
    int memory_clock_khz = 1'215'000;
    int memory_bus_bits = 1024;
    std::size_t memory_bytes = std::size_t{4} << 30;
};

void set_device_model(const DeviceModel& model);

// Returns all that was recorded since the last call. The caller now answers for those faults: they
// are not printed at exit and do not change the exit status.
Report take_report();

// Messages call the allocation that holds `pointer` by this name.
void name_buffer(const void* pointer, std::string name);

// Records a `leak` for each live allocation that has no name, once.
void check_leaks();

// Forgets the last error, even a sticky one, which a real GPU keeps until the process ends.
void clear_errors();

// Sets the steps that a kernel may take with no progress, before it counts as a `hang`.
void set_hang_budget(std::uint64_t steps);

// While this is on, the report counts the pages of managed memory that the host touches after the
// device has written them. Those pages are locked, so do not pass them to a system call meanwhile.
void count_migrations(bool counts);

// True if WARPSIM_ESTIMATE names a GPU. Large launches are then only sampled, so their results are
// incomplete, and cudaEventElapsedTime gives estimated times.
bool is_estimating();

std::string to_json(const Report& report);

// A short table of the costliest source lines of each kernel.
std::string to_profile(const Report& report);

// For each kernel: its estimated time, what limits it, and its costliest lines. Empty if the report
// has no estimate.
std::string to_estimate_summary(const Report& report);

// One self-contained page: the faults, the annotated source, and each line's requests drawn.
std::string to_html(const Report& report);

}  // namespace warpsim
#pragma GCC visibility pop
