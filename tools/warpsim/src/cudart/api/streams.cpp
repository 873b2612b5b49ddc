// The runtime API: streams, events, and graphs made by capture.
#include "runtime/runtime.hpp"

using namespace warpsim;

namespace {

Event& event_of(Runtime& state, cudaEvent_t handle) {
    const auto found = state.events.find(handle);
    require(found != state.events.end(), cudaErrorInvalidResourceHandle);
    return found->second;
}

Graph& graph_of(Runtime& state, const void* handle) {
    const auto found = state.graphs.find(handle);
    require(found != state.graphs.end());
    return *found->second;
}

cudaError_t destroy_graph(const void* handle) {
    return api([&](Runtime& state) { require(state.graphs.erase(handle) == 1); });
}

cudaError_t wait_for_stream(cudaStream_t stream, const char* call) {
    return api(
        [&](Runtime& state) { state.timeline.synchronize(state.timeline.stream(stream), call); });
}

cudaError_t wait_for_event(cudaEvent_t handle, const char* call) {
    return api([&](Runtime& state) {
        const Event& event = event_of(state, handle);
        require(!event.capture.graph, cudaErrorCapturedEvent);
        state.timeline.synchronize(event.clock, call);
    });
}

cudaError_t call_on_host(cudaStream_t stream, const char* call,
                         const std::function<void()>& function) {
    return api([&](Runtime& state) {
        state.timeline.submit(
            state.timeline.stream(stream),
            {OperationKind::host_function, call, [function](Footprint&) { function(); }});
    });
}

}  // namespace

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* pStream, unsigned flags, int priority) {
    return api([&](Runtime& state) {
        require(flags <= cudaStreamNonBlocking);
        Stream& stream = state.timeline.create_stream(flags);
        stream.priority = priority;
        result(pStream) = Timeline::handle_of(stream);
    });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* pStream, unsigned flags) {
    return cudaStreamCreateWithPriority(pStream, flags, 0);
}
cudaError_t cudaStreamCreate(cudaStream_t* pStream) {
    return cudaStreamCreateWithFlags(pStream, 0);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return api([&](Runtime& state) {
        Stream& found = state.timeline.stream(stream);
        require(found.number != 0, cudaErrorInvalidResourceHandle);
        found.is_destroyed = true;
    });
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
        if (greatestPriority != nullptr) *greatestPriority = -5;
    });
}

// Work has run by the time it is asked about, so a query succeeds, and counts as waiting.
cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return wait_for_stream(stream, "cudaStreamSynchronize");
}
cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return wait_for_stream(stream, "cudaStreamQuery");
}
cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return wait_for_event(event, "cudaEventSynchronize");
}
cudaError_t cudaEventQuery(cudaEvent_t event) { return wait_for_event(event, "cudaEventQuery"); }

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
    return api([&](Runtime& state) {
        state.timeline.wait(state.timeline.stream(stream), event_of(state, event));
    });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void* userData) {
    return call_on_host(stream, "cudaLaunchHostFunc", [=] { fn(userData); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void* userData, unsigned /*flags*/) {
    return call_on_host(stream, "cudaStreamAddCallback",
                        [=] { callback(stream, cudaSuccess, userData); });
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
            state.host_fault(FaultKind::unsynchronized,
                             "the time of an event that may not have happened yet",
                             "cudaEventRecord returns at once, so on a GPU this call can fail with "
                             "cudaErrorNotReady. "
                             "Call cudaEventSynchronize on the later event first.");
            break;
        }
        state.was_timed = true;
        result(ms) = std::chrono::duration<float, std::milli>(event_of(state, end).time -
                                                              event_of(state, start).time)
                         .count();
    });
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
    return api([&](Runtime& state) {
        Stream& found = state.timeline.stream(stream);
        require(found.number != 0, cudaErrorStreamCaptureUnsupported);
        require(!found.capture.graph, cudaErrorIllegalState);
        found.capture.graph = std::make_shared<Graph>();
        found.capture.graph->origin = found.number;
    });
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
        const auto& graph = state.timeline.stream(stream).capture.graph;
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
        result(pGraphExec) = state.new_handle<cudaGraphExec_t>();
        state.graphs[*pGraphExec] = copy;
    });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* pGraphExec, cudaGraph_t graph,
                                          unsigned long long flags) {
    return cudaGraphInstantiate(pGraphExec, graph, flags);
}

cudaError_t cudaGraphUpload(cudaGraphExec_t graphExec, cudaStream_t /*stream*/) {
    return api([&](Runtime& state) { graph_of(state, graphExec); });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream) {
    return api([&](Runtime& state) {
        state.timeline.launch(graph_of(state, graphExec), state.timeline.stream(stream));
    });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return destroy_graph(graph); }
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graphExec) { return destroy_graph(graphExec); }
