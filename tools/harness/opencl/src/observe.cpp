// Connects to the plugin inside Oclgrind, and hands its reports to the two counters.
#include "observe.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <utility>

#include "course/verdict.hpp"
#include "flow.hpp"
#include "spread.hpp"

namespace course::opencl {
namespace {

class Recorder final : public Observer {
public:
    void begin_run() {
        launches_.clear();
        flow_.begin_run();
    }

    Accesses end_run() { return {std::exchange(launches_, {}), flow_.end_run()}; }

    void allocated(const Span& whole) override { flow_.allocated(whole); }
    void host_load(const Span& span) override { flow_.host_load(span); }
    void host_store(const Span& span, const char* source) override {
        flow_.host_store(span, source);
    }
    void mapped(const Span& span, cl_map_flags flags) override { flow_.mapped(span, flags); }
    void unmapped(const char* data) override { flow_.unmapped(data); }

    void launch_began() override { spread_ = {}; }
    void kernel_access(AccessKind kind, const Span& span, const Id& group,
                       const Id* item) override {
        spread_.add(kind, span, group, item);
        if (span.buffer != nullptr) flow_.kernel_access(kind, span);
    }
    void launch_ended() override { launches_.push_back(spread_.result()); }

private:
    FlowTracker flow_;
    SpreadCounter spread_;
    std::vector<Spread> launches_;
};

// Never destroyed, like the session.
Recorder& recorder() {
    static auto* const only = new Recorder;
    return *only;
}

using ReportTo = decltype(&course_report_to);

// The library stays open, so it keeps its state when Oclgrind closes it with a context.
ReportTo connect_to_plugin() {
    const char* const path = std::getenv("COURSE_OCLGRIND_PLUGIN");
    if (path == nullptr) return nullptr;
    void* const library = dlopen(path, RTLD_NOW);
    void* const symbol = library != nullptr ? dlsym(library, "course_report_to") : nullptr;
    if (symbol == nullptr) {
        skip(fmt::format("needs the course's plugin for Oclgrind, which cannot be loaded: {}",
                         dlerror()));
    }
    const auto function = reinterpret_cast<ReportTo>(symbol);
    function(&recorder());
    return function;
}

ReportTo report_to() {
    static const ReportTo function = connect_to_plugin();
    return function;
}

}  // namespace

bool observed() { return report_to() != nullptr; }

void begin_observed_run() { recorder().begin_run(); }

Accesses end_observed_run() { return recorder().end_run(); }

Unobserved::Unobserved() {
    if (observed()) report_to()(nullptr);
}

Unobserved::~Unobserved() {
    if (observed()) report_to()(&recorder());
}

}  // namespace course::opencl
