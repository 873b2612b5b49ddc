// What the plugin inside Oclgrind tells the test program. Only this header is common to the two.
#pragma once

#include <CL/cl.h>

#include <array>
#include <cstddef>
#include <cstdint>

namespace course::opencl {

// Some bytes of global memory. A sub-buffer's bytes are given as part of its parent.
struct Span {
    const void* buffer = nullptr;  // Null for local memory, where `offset` is the address.
    std::size_t buffer_size = 0;
    cl_mem_flags flags = 0;
    std::size_t offset = 0;
    std::size_t size = 0;
    const char* data = nullptr;  // What the bytes hold before the access.
};

enum class AccessKind { load, store, atomic };

using Id = std::array<std::size_t, 3>;

class Observer {
public:
    virtual void allocated(const Span& whole) = 0;
    // A copy between buffers is a load, followed by a store whose `source` is the load's `data`.
    virtual void host_load(const Span& span) = 0;
    virtual void host_store(const Span& span, const char* source) = 0;
    virtual void mapped(const Span& span, cl_map_flags flags) = 0;
    virtual void unmapped(const char* data) = 0;

    virtual void launch_began() = 0;
    // `item` is a global id. It is null for an async_work_group_copy, which the whole group makes.
    virtual void kernel_access(AccessKind kind, const Span& span, const Id& group,
                               const Id* item) = 0;
    virtual void launch_ended() = 0;

protected:
    ~Observer() = default;
};

}  // namespace course::opencl

// The plugin defines this. It reports to `observer` from now on, or to nobody if that is null.
extern "C" void course_report_to(course::opencl::Observer* observer);
