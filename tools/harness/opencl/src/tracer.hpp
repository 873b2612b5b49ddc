// What the wrapped OpenCL calls have recorded.
#pragma once

#include "course/opencl.hpp"

namespace course::opencl {

struct Recording {
    Trace trace;
    std::set<std::size_t> awaited;  // The commands that the host knows to have ended.
    std::string oclgrind_log;       // Of the first launch that had a fault.
};

// Records calls until it is destroyed. There is one at a time.
class Tracer {
public:
    explicit Tracer(Recording& recording);
    ~Tracer();
    Tracer(const Tracer&) = delete;
    Tracer& operator=(const Tracer&) = delete;
};

}  // namespace course::opencl
