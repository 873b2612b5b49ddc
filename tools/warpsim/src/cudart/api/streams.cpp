// The runtime API: streams, events, and graphs made by capture.
#include <algorithm>
#include <utility>

#include "runtime/runtime.hpp"

using namespace warpsim;

namespace {

Event& event_of(Runtime& state, cudaEvent_t handle) {
    const auto found = state.events.find(handle);
    require(found != state.events.end(), cudaErrorInvalidResourceHandle);
    return found->second;
}

constexpr int highest_priority = -5;

Graph& graph_of(Runtime& state, const void* handle, bool instantiated = false) {
    const auto found = state.graphs.find(handle);
    require(found != state.graphs.end());
    if (instantiated && !found->second->is_instantiated) {
        state.host_fault(FaultKind::invalid_call, "a graph that was never instantiated",
                         "This call takes the cudaGraphExec_t that cudaGraphInstantiate makes from "
                         "a cudaGraph_t.");
    }
    require(found->second->is_instantiated == instantiated);
    return *found->second;
}

cudaError_t destroy_graph(const void* handle, bool instantiated) {
    return api([&](Runtime& state) {
        for (cudaStream_t side : graph_of(state, handle, instantiated).side_streams) {
            state.timeline.destroy_stream(side);
        }
        state.graphs.erase(handle);
    });
}

Event& uncaptured_event(Runtime& state, cudaEvent_t handle) {
    Event& event = event_of(state, handle);
    require(!event.capture.graph, cudaErrorCapturedEvent);
    return event;
}

}  // namespace

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* pStream, unsigned flags, int priority) {
    return api([&](Runtime& state) {
        require(flags <= cudaStreamNonBlocking);
        Stream& stream = state.timeline.create_stream(flags);
        stream.priority = std::clamp(priority, highest_priority, 0);
        result(pStream) = stream.handle;
    });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* pStream, unsigned flags) {
    return cudaStreamCreateWithPriority(pStream, flags, 0);
}
cudaError_t cudaStreamCreate(cudaStream_t* pStream) {
    return cudaStreamCreateWithFlags(pStream, 0);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return api([&](Runtime& state) { state.timeline.destroy_stream(stream); });
}

cudaError_t cudaStreamGetFlags(cudaStream_t hStream, unsigned* flags) {
    return api([&](Runtime& state) { result(flags) = state.timeline.stream(hStream).flags; });
}

cudaError_t cudaStreamGetPriority(cudaStream_t hStream, int* priority) {
    return api([&](Runtime& state) { result(priority) = state.timeline.stream(hStream).priority; });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* leastPriority, int* greatestPriority) {
    return api([&](Runtime&) {
        if (leastPriority != nullptr) *leastPriority = 0;
        if (greatestPriority != nullptr) *greatestPriority = highest_priority;
    });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return api([&](Runtime& state) {
        state.timeline.synchronize(state.timeline.work_in(state.timeline.stream(stream)),
                                   "cudaStreamSynchronize");
    });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return api([&](Runtime& state) {
        Stream& found = state.timeline.stream(stream);
        state.timeline.query(state.timeline.work_in(found), found.was_queried, "cudaStreamQuery");
    });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return api([&](Runtime& state) {
        state.timeline.synchronize(uncaptured_event(state, event).clock, "cudaEventSynchronize");
    });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    return api([&](Runtime& state) {
        Event& found = uncaptured_event(state, event);
        state.timeline.query(found.clock, found.was_queried, "cudaEventQuery");
    });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
    return api([&](Runtime& state) {
        state.timeline.wait(state.timeline.stream(stream), event_of(state, event));
    });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void* userData) {
    return api([&](Runtime& state) {
        state.timeline.submit(state.timeline.stream(stream),
                              {OperationKind::host_function, "cudaLaunchHostFunc",
                               [=](Footprint&) { fn(userData); }});
    });
}

// Unlike a host function, a callback cannot be captured, and it runs even after a kernel has
// failed.
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void* userData, unsigned /*flags*/) {
    return api([&](Runtime& state) {
        Stream& found = state.timeline.stream(stream);
        state.timeline.refuse_during_capture(&found);
        const auto run = [&](Footprint&) {
            callback(stream, state.timeline.pending_error(), userData);
        };
        state.timeline.submit(found, {.kind = OperationKind::host_function,
                                      .name = "cudaStreamAddCallback",
                                      .run = run,
                                      .runs_after_failure = true});
    });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
    return api([&](Runtime& state) {
        result(event) = state.new_handle<cudaEvent_t>();
        state.events[*event].flags = flags;
    });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, 0); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return api([&](Runtime& state) {
        require(state.events.erase(event) == 1, cudaErrorInvalidResourceHandle);
    });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return api([&](Runtime& state) {
        state.timeline.record(event_of(state, event), state.timeline.stream(stream));
    });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned /*flags*/) {
    return cudaEventRecord(event, stream);
}

cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t end) {
    return api([&](Runtime& state) {
        for (cudaEvent_t handle : {start, end}) {
            const Event& event = event_of(state, handle);
            require(event.position != 0 && (event.flags & cudaEventDisableTiming) == 0,
                    cudaErrorInvalidResourceHandle);
            if (covers(state.timeline.host(), event.stream, event.position)) continue;
            state.host_fault(
                FaultKind::unsynchronized, "the time of an event that may not have happened yet",
                "cudaEventRecord returns at once, so on a GPU this call can fail with "
                "cudaErrorNotReady. Call cudaEventSynchronize on the later event first.");
            break;
        }
        state.was_timed = true;
        result(ms) = std::chrono::duration<float, std::milli>(event_of(state, end).time -
                                                              event_of(state, start).time)
                         .count();
    });
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
    return api([&](Runtime& state) {
        Stream& found = state.timeline.stream(stream);
        require(found.number != 0, cudaErrorStreamCaptureUnsupported);
        require(!found.capture.graph, cudaErrorIllegalState);
        found.capture.graph = std::make_shared<Graph>();
        found.capture.graph->origin = found.number;
        found.capture.graph->mode = mode;
        found.capture.graph->thread = std::this_thread::get_id();
    });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
    return api([&](Runtime&) { std::swap(result(mode), host_thread().capture_mode); });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* pGraph) {
    return api([&](Runtime& state) {
        result(pGraph) = nullptr;
        const std::shared_ptr<Graph> graph =
            state.timeline.end_capture(state.timeline.stream(stream));
        *pGraph = state.new_handle<cudaGraph_t>();
        state.graphs[*pGraph] = graph;
    });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* pCaptureStatus) {
    return api([&](Runtime& state) {
        const Stream& found = state.timeline.stream(stream);
        require(found.number != 0 || !state.timeline.is_blocking_stream_capturing(),
                cudaErrorStreamCaptureImplicit);
        const auto& graph = found.capture.graph;
        result(pCaptureStatus) = cudaStreamCaptureStatusNone;
        if (graph)
            *pCaptureStatus = graph->is_invalidated ? cudaStreamCaptureStatusInvalidated
                                                    : cudaStreamCaptureStatusActive;
    });
}

cudaError_t cudaGraphCreate(cudaGraph_t* pGraph, unsigned /*flags*/) {
    return api([&](Runtime& state) {
        result(pGraph) = state.new_handle<cudaGraph_t>();
        state.graphs[*pGraph] = std::make_shared<Graph>();
    });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* numNodes) {
    return api([&](Runtime& state) {
        std::vector<Graph::Node>& all = graph_of(state, graph).nodes;
        for (std::size_t index = 0; nodes != nullptr && index < result(numNodes); ++index) {
            nodes[index] =
                index < all.size() ? reinterpret_cast<cudaGraphNode_t>(&all[index]) : nullptr;
        }
        result(numNodes) = nodes != nullptr ? std::min(*numNodes, all.size()) : all.size();
    });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* pGraphExec, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
    return api([&](Runtime& state) {
        const auto copy = std::make_shared<Graph>(graph_of(state, graph));
        copy->is_instantiated = true;
        result(pGraphExec) = state.new_handle<cudaGraphExec_t>();
        state.graphs[*pGraphExec] = copy;
    });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* pGraphExec, cudaGraph_t graph,
                                          unsigned long long flags) {
    return cudaGraphInstantiate(pGraphExec, graph, flags);
}

cudaError_t cudaGraphUpload(cudaGraphExec_t graphExec, cudaStream_t /*stream*/) {
    return api([&](Runtime& state) { graph_of(state, graphExec, true); });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream) {
    return api([&](Runtime& state) {
        state.timeline.launch(graph_of(state, graphExec, true), state.timeline.stream(stream));
    });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return destroy_graph(graph, false); }
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graphExec) {
    return destroy_graph(graphExec, true);
}
