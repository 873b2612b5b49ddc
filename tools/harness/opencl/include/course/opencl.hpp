// The device, buffers and checked runs for OpenCL tests. One test serves Oclgrind and real drivers.
#pragma once

#include <CL/opencl.hpp>
#include <array>
#include <cstddef>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "course/opencl_accesses.hpp"
#include "course/opencl_messages.hpp"
#include "course/test.hpp"

namespace course::opencl {

struct Session {
    cl::Device device;
    cl::Context context;
    cl::CommandQueue queue;  // In order.
    bool on_oclgrind = false;
};

// Opens the run's device on first use. Skips the test, saying what to install, if there is none.
const Session& session();

// Like course::sizes, with a list in between for every device but Oclgrind, which is too slow.
template <typename Size = int>
std::vector<Size> driver_sizes(std::vector<Size> everywhere, const std::vector<Size>& on_drivers,
                               const std::vector<Size>& gpu_only = {}) {
    if (!session().on_oclgrind) {
        everywhere.insert(everywhere.end(), on_drivers.begin(), on_drivers.end());
    }
    return sizes<Size>(everywhere, gpu_only);
}

enum class CommandKind { kernel, write, read, marker, barrier };

struct Command {
    CommandKind kind = CommandKind::kernel;
    cl_command_queue queue = nullptr;
    cl::Event event;
    std::set<std::size_t> after;  // The commands that are certain to end before this one starts.

    cl_mem buffer = nullptr;  // Of a read or a write.
    std::size_t bytes = 0;

    cl_kernel kernel = nullptr;
    unsigned dimensions = 0;
    std::array<std::size_t, 3> global{1, 1, 1};
    std::array<std::size_t, 3> local{1, 1, 1};
    bool chose_local = false;  // False if the work-group size was left to the driver.
    Counts counts;             // All zero, except on Oclgrind.

    [[nodiscard]] std::size_t work_items() const { return global[0] * global[1] * global[2]; }
    [[nodiscard]] std::size_t group_size() const { return local[0] * local[1] * local[2]; }
};

struct Trace {
    std::vector<Command> commands;
    Accesses accesses;

    [[nodiscard]] std::vector<Command> launches() const;
    [[nodiscard]] std::size_t bytes_read() const;
    [[nodiscard]] double total(std::uint64_t Counts::*counter) const;
};

// Reads a kernel file. From then on, build logs and faults are shown against that file.
const Source& load_source(const std::string& path);

// Judged from the text, because some drivers, such as PoCL 6, report no kernel's local memory.
bool declares_local_memory(const Source& source);

// Loads and builds a kernel file, or fails with the compiler's log.
cl::Program build(const std::string& path);

// Calls `work`. If it throws a cl::Error, fails with the status by name, or with the build log.
void translate_errors(const std::function<void()>& work);

// Calls `work` and waits for the session's queue. Fails on an OpenCL error, on anything that
// Oclgrind finds, on a read that `work` did not wait for, and on a missed floor (see
// <course/floors.hpp>). Returns what `work` enqueued.
Trace run(const std::function<void()>& work);

// Only Oclgrind counts, so elsewhere these do nothing.
void require_at_most(std::string_view name, double value, double goal, std::string_view advice);
void require_at_least(std::string_view name, double value, double goal, std::string_view advice);

// A view of a vector's elements as bytes.
struct Elements {
    template <typename T>
    Elements(const std::vector<T>& values)  // NOLINT(*-explicit-*)
        : data(reinterpret_cast<const char*>(values.data())),
          count(values.size()),
          width(sizeof(T)) {}

    const char* data;
    std::size_t count;
    std::size_t width;
};

// For an answer that takes and returns host vectors, which the floors cannot see. These look for
// the values themselves, so use many random ones. They do nothing unless the run is observed().
void require_kernels_read(const Trace& trace, std::string_view name, Elements input);
void require_kernels_wrote(const Trace& trace, std::string_view name, Elements output);

template <typename T>
cl::Buffer to_device(std::vector<T> values, cl_mem_flags access = CL_MEM_READ_WRITE) {
    return {session().context, access | CL_MEM_COPY_HOST_PTR, values.size() * sizeof(T),
            static_cast<void*>(values.data())};
}

template <typename T>
std::vector<T> to_host(const cl::Buffer& buffer) {
    std::vector<T> values(buffer.getInfo<CL_MEM_SIZE>() / sizeof(T));
    session().queue.enqueueReadBuffer(buffer, CL_TRUE, 0, values.size() * sizeof(T), values.data());
    return values;
}

template <typename... Arguments>
cl::Kernel make_kernel(const cl::Program& program, const char* name,
                       const Arguments&... arguments) {
    cl::Kernel kernel(program, name);
    cl_uint index = 0;
    (kernel.setArg(index++, arguments), ...);
    return kernel;
}

}  // namespace course::opencl
