#pragma once

#include <optional>
#include <span>
#include <unordered_map>

#include "course/opencl_accesses.hpp"
#include "observer.hpp"

namespace course::opencl {

// Knows who wrote each byte of each buffer. It lives as long as the process, because the test
// fills its buffers before a run, and one run's results may be read in the next.
class FlowTracker {
public:
    void begin_run();
    Flow end_run();

    void allocated(const Span& whole);
    void host_load(const Span& span);
    void host_store(const Span& span, const char* source);
    void mapped(const Span& span, cl_map_flags flags);
    void unmapped(const char* data);
    void kernel_access(AccessKind kind, const Span& span);

private:
    // Data in which all bytes are equal, such as zeros or poison, is `blank`.
    enum class Origin : std::uint8_t { blank, input, upload, kernel };

    // What has happened to a byte in the current run.
    struct Marks {
        bool kernel_read : 1 = false;
        bool kernel_wrote : 1 = false;
        bool host_read : 1 = false;
        bool host_saw : 1 = false;
    };

    struct Byte {
        Origin origin = Origin::blank;
        Marks marks;
    };

    struct Buffer {
        std::vector<Byte> bytes;
        bool has_results = false;
        std::size_t elements_accessed = 0;  // In the current run.
    };

    struct Load {
        Span span;
        std::string data;
    };

    struct WritableMap {
        Load before;
        bool readable = false;
    };

    Buffer& buffer_of(const Span& span);
    std::span<Byte> bytes_of(const Span& span);
    void finish_load();
    void copy(const Load& from, const Span& to);
    void read_on_host(const Span& span, const char* data);
    void write_on_host(const Span& span, const char* data);
    void show_to_host(Byte& byte);
    void read_in_kernel(const Span& span);
    void write_in_kernel(const Span& span);

    std::unordered_map<const void*, Buffer> buffers_;
    // Only the next event tells whether this is a read or the first half of a copy.
    std::optional<Load> load_;
    // Only the unmap tells whether the host read, cleared or changed these.
    std::vector<WritableMap> maps_;
    Flow flow_;
    bool in_run_ = false;
};

}  // namespace course::opencl
