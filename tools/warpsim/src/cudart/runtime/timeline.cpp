#include "runtime/timeline.hpp"

#include <algorithm>
#include <cstdio>
#include <utility>

namespace warpsim {
namespace {

constexpr u64 first_handle = 0x5700'0000;
constexpr u64 handle_spacing = 16;

bool is_blocking(const Stream& stream) { return (stream.flags & cudaStreamNonBlocking) == 0; }

}  // namespace

Timeline::Timeline(Simulator& simulator, Report& report) : hazards(simulator), report_(report) {
    create_stream(0);
}

Stream& Timeline::create_stream(unsigned flags) {
    Stream& made = streams_.emplace_back();
    made.number = streams_.size() - 1;
    made.flags = flags;
    return made;
}

cudaStream_t Timeline::handle_of(const Stream& stream) {
    return reinterpret_cast<cudaStream_t>(first_handle + handle_spacing * stream.number);
}

Stream& Timeline::stream(cudaStream_t handle) {
    if (handle == nullptr || handle == cudaStreamLegacy) return streams_[0];
    if (handle == cudaStreamPerThread) {
        if (per_thread_ == nullptr) per_thread_ = &create_stream(0);
        return *per_thread_;
    }
    const u64 number = (reinterpret_cast<u64>(handle) - first_handle) / handle_spacing;
    require(number < streams_.size() && !streams_[number].is_destroyed,
            cudaErrorInvalidResourceHandle);
    return streams_[number];
}

// The default stream and the blocking streams each wait for the other's earlier work.
void Timeline::order_after_earlier_work(Stream& stream) {
    join(stream.clock, host_);
    if (stream.number == 0) {
        for (const Stream& other : streams_) {
            if (!is_blocking(other) || other.number == 0) continue;
            if (other.capture.graph) other.capture.graph->is_invalidated = true;
            require(!other.capture.graph, cudaErrorStreamCaptureImplicit);
            join(stream.clock, other.clock);
        }
    } else if (is_blocking(stream)) {
        join(stream.clock, streams_[0].clock);
    }
}

void Timeline::submit(Stream& stream, Work work) {
    if (const auto& graph = stream.capture.graph) {
        require(!graph->is_invalidated, cudaErrorStreamCaptureInvalidated);
        graph->nodes.push_back({std::move(work), stream.capture.last});
        stream.capture.last = {graph->nodes.size() - 1};
        return;
    }
    order_after_earlier_work(stream);
    execute(stream, work, false);
}

void Timeline::execute(Stream& stream, const Work& work, bool in_graph) {
    stream.clock.resize(std::max(stream.clock.size(), stream.number + 1));
    const Operation operation{work.kind,
                              work.name,
                              stream.number,
                              work.bytes,
                              work.pageable,
                              in_graph,
                              stream.clock[stream.number] + 1,
                              stream.clock};
    ++stream.clock[stream.number];
    report_.operations.push_back(operation);
    if (work.kind == OperationKind::copy_to_device) report_.bytes_to_device += work.bytes;
    if (work.kind == OperationKind::copy_to_host) report_.bytes_to_host += work.bytes;
    if (work.kind == OperationKind::copy_on_device) report_.bytes_on_device += work.bytes;
    if (!work.run || failure_) return;

    const bool runs_on_host = work.kind == OperationKind::host_function;
    if (runs_on_host) hazards.lock_pages(stream.clock);
    Footprint footprint;
    try {
        work.run(footprint);
    } catch (const KernelError& error) {
        failure_ = {static_cast<cudaError_t>(error.code), operation};
        kernel_failed = true;
    }
    if (runs_on_host) hazards.lock_pages(host_);
    hazards.add(operation, work, std::move(footprint));
}

void Timeline::record(Event& event, Stream& stream) {
    event.capture = stream.capture;
    if (stream.capture.graph) return;
    submit(stream, {OperationKind::event_record, "cudaEventRecord"});
    event.clock = stream.clock;
    event.stream = stream.number;
    event.position = stream.clock[stream.number];
    event.time = std::chrono::steady_clock::now();
}

void Timeline::wait(Stream& stream, const Event& event) {
    if (event.capture.graph) {
        require(!stream.capture.graph || stream.capture.graph == event.capture.graph,
                cudaErrorStreamCaptureMerge);
        require(streams_[event.capture.graph->origin].capture.graph == event.capture.graph);
        stream.capture.graph = event.capture.graph;
        stream.capture.last.insert(event.capture.last.begin(), event.capture.last.end());
    } else if (stream.capture.graph) {
        require(event.position == 0, cudaErrorStreamCaptureIsolation);
    } else {
        join(stream.clock, event.clock);
        submit(stream, {OperationKind::event_wait, "cudaStreamWaitEvent"});
    }
}

std::shared_ptr<Graph> Timeline::end_capture(Stream& stream) {
    require(stream.capture.graph != nullptr, cudaErrorIllegalState);
    require(stream.capture.graph->origin == stream.number, cudaErrorStreamCaptureUnmatched);
    Capture ended = stream.capture;
    for (Stream& any : streams_) {
        if (any.capture.graph == ended.graph) any.capture = {};
    }
    require(!ended.graph->is_invalidated, cudaErrorStreamCaptureInvalidated);
    const std::vector<Graph::Node>& nodes = ended.graph->nodes;
    for (std::size_t node = nodes.size(); node-- > 0;) {
        require(ended.last.contains(node), cudaErrorStreamCaptureUnjoined);
        ended.last.insert(nodes[node].needs.begin(), nodes[node].needs.end());
    }
    return ended.graph;
}

// Each node continues the stream of one that it needs, or else starts a side stream.
void Timeline::launch(Graph& graph, Stream& stream) {
    refuse_during_capture(&stream);
    submit(stream, {OperationKind::graph_launch, "cudaGraphLaunch"});
    const StreamClock start = stream.clock;
    std::vector<StreamClock> ends;
    std::vector<Stream*> open_ends(graph.nodes.size());
    std::size_t branches = 0;
    for (const Graph::Node& node : graph.nodes) {
        Stream* lane = ends.empty() ? &stream : nullptr;
        for (const std::size_t need : node.needs) {
            if (lane == nullptr) lane = std::exchange(open_ends[need], nullptr);
        }
        if (lane == nullptr) {
            if (branches == graph.side_streams.size())
                graph.side_streams.push_back(create_stream(cudaStreamNonBlocking).number);
            lane = &streams_[graph.side_streams[branches++]];
        }
        join(lane->clock, start);
        for (const std::size_t need : node.needs) join(lane->clock, ends[need]);
        execute(*lane, node.work, true);
        open_ends[ends.size()] = lane;
        ends.push_back(lane->clock);
    }
    for (const StreamClock& end : ends) join(stream.clock, end);
}

void Timeline::refuse_during_capture(const Stream* stream) {
    for (const Stream& any : streams_) {
        if (!any.capture.graph || (stream != nullptr && stream != &any)) continue;
        any.capture.graph->is_invalidated = true;
        throw ApiError{cudaErrorStreamCaptureUnsupported};
    }
}

void Timeline::synchronize(const StreamClock& clock, const char* call) {
    join(host_, clock);
    hazards.retire(host_);
    flush_output();
    if (call != nullptr)
        report_.operations.push_back(
            {OperationKind::synchronize, call, 0, 0, false, false, 0, host_});
    if (failure_ && covers(host_, failure_->second.stream, failure_->second.position)) {
        sticky_error = failure_->first;
        throw ApiError{sticky_error};
    }
}

void Timeline::synchronize(Stream& stream, const char* call) {
    refuse_during_capture(&stream);
    if (stream.number == 0) order_after_earlier_work(stream);
    synchronize(stream.clock, call);
}

void Timeline::synchronize_device(const char* call) {
    refuse_during_capture(nullptr);
    StreamClock all;
    for (const Stream& any : streams_) join(all, any.clock);
    synchronize(all, call);
}

void Timeline::flush_output() {
    const DeviceOutput due = std::exchange(output, {});
    (void)std::fwrite(due.printed.data(), 1, due.printed.size(), stdout);
    (void)std::fputs(due.errors.c_str(), stderr);
}

void Timeline::clear_errors() {
    failure_.reset();
    sticky_error = cudaSuccess;
    for (Stream& any : streams_) any.capture = {};
}

}  // namespace warpsim
