// Streams, events and graphs. Work runs when it is issued; clocks record what a GPU would promise.
#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "exec/grid.hpp"
#include "runtime/hazards.hpp"

namespace warpsim {

struct Graph {
    struct Node {
        Work work;
        std::set<std::size_t> needs;
    };
    std::vector<Node> nodes;
    std::size_t origin = 0;  // The stream that began the capture.
    bool is_invalidated = false;
    std::vector<std::size_t> side_streams;  // Of an instantiated graph, for its parallel branches.
};

// Where a stream or an event stands in a capture.
struct Capture {
    std::shared_ptr<Graph> graph;
    std::set<std::size_t> last;
};

struct Stream {
    std::size_t number = 0;
    unsigned flags = 0;
    int priority = 0;
    bool is_destroyed = false;
    StreamClock clock;
    Capture capture;
};

struct Event {
    unsigned flags = 0;
    StreamClock clock;
    std::size_t stream = 0;
    std::size_t position = 0;  // 0 until it is recorded.
    std::chrono::steady_clock::time_point time;
    Capture capture;
};

class Timeline {
public:
    Timeline(Simulator& simulator, Report& report);

    Stream& create_stream(unsigned flags);
    Stream& stream(cudaStream_t handle);
    static cudaStream_t handle_of(const Stream& stream);

    void submit(Stream& stream, Work work);
    void record(Event& event, Stream& stream);
    void wait(Stream& stream, const Event& event);
    void launch(Graph& graph, Stream& stream);
    std::shared_ptr<Graph> end_capture(Stream& stream);

    // The host waits. If a kernel that it waited for failed, these throw that error.
    void synchronize(const StreamClock& clock, const char* call);
    void synchronize(Stream& stream, const char* call);
    void synchronize_device(const char* call);

    // Fails, and invalidates the capture, if a call that waits is made during one.
    void refuse_during_capture(const Stream* stream);

    [[nodiscard]] const StreamClock& host() const { return host_; }
    void flush_output();
    void clear_errors();

    Hazards hazards;
    DeviceOutput output;
    cudaError_t sticky_error = cudaSuccess;
    bool kernel_failed = false;

private:
    void order_after_earlier_work(Stream& stream);
    void execute(Stream& stream, const Work& work, bool in_graph);

    Report& report_;
    std::deque<Stream> streams_;
    Stream* per_thread_ = nullptr;
    StreamClock host_;
    std::optional<std::pair<cudaError_t, Operation>> failure_;
};

}  // namespace warpsim
