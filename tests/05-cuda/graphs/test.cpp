#include "graphs.hpp"
#include "runtime.hpp"

using namespace course;

namespace {

struct GraphCalls {
    int instantiated = 0;
    int graphs_destroyed = 0;
    int executables_destroyed = 0;
} graph_calls;

struct Solver {
    explicit Solver(int n)
        : start(random_values<float>(n, 1, 100)), field("field", start), scratch("scratch", n) {}

    void run(int times) {
        const auto enqueue = [&] {
            ++enqueues;
            enqueue_sweeps(field.data(), scratch.data(), static_cast<int>(start.size()),
                           stream.get());
        };
        repeat(enqueue, times, stream.get());
        iterations += times;
    }

    // One addition and an exact halving round the same way on every device.
    void check() const {
        std::vector<float> expected = start;
        for (int sweep = 0; sweep < 8 * iterations; ++sweep) {
            const float first = expected.front();
            for (std::size_t i = 0; i + 1 < expected.size(); ++i) {
                expected[i] = 0.5f * (expected[i] + expected[i + 1]);
            }
            expected.back() = 0.5f * (expected.back() + first);
        }
        require_equal(
            "field", field.to_host(), expected,
            {.advice = "Count the iterations. Work that is being captured does not run."});
    }

    std::vector<float> start;
    DeviceBuffer<float> field;
    DeviceBuffer<float> scratch;
    Stream stream;
    int enqueues = 0;
    int iterations = 0;
};

}  // namespace

// These calls put nothing in a stream, so no report shows them. The linker's --wrap sends the
// answer's calls here to be counted.
extern "C" {
cudaError_t __real_cudaGraphInstantiateWithFlags(cudaGraphExec_t*, cudaGraph_t, unsigned long long);
cudaError_t __real_cudaGraphDestroy(cudaGraph_t);
cudaError_t __real_cudaGraphExecDestroy(cudaGraphExec_t);

cudaError_t __wrap_cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                                 unsigned long long flags) {
    ++graph_calls.instantiated;
    return __real_cudaGraphInstantiateWithFlags(executable, graph, flags);
}

cudaError_t __wrap_cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                        unsigned long long flags) {
    return __wrap_cudaGraphInstantiateWithFlags(executable, graph, flags);
}

cudaError_t __wrap_cudaGraphDestroy(cudaGraph_t graph) {
    ++graph_calls.graphs_destroyed;
    return __real_cudaGraphDestroy(graph);
}

cudaError_t __wrap_cudaGraphExecDestroy(cudaGraphExec_t executable) {
    ++graph_calls.executables_destroyed;
    return __real_cudaGraphExecDestroy(executable);
}
}

TEST_CASE("the work is done the right number of times") {
    for (const auto& [n, times] : sizes<std::pair<int, int>>(
             {{257, 3}, {33, 1}, {100, 0}, {1, 2}, {5, 131}}, {{100'003, 50}})) {
        CAPTURE(n, times);
        Solver solver(n);
        run_on_device([&, count = times] { solver.run(count); });
        solver.check();
    }
}

TEST_CASE("each iteration is one launch of a graph that is made once") {
    const int times = 5;
    CAPTURE(times);
    Solver solver(300);
    graph_calls = {};
    const Report report = run_on_device([&] { solver.run(times); });
    if (simulated()) {
        const auto alone = std::ranges::count(operations(report, OperationKind::kernel), false,
                                              &Operation::in_graph);
        require(alone == 0,
                "kernels launched outside a graph: you have {}, the goal is 0.\nCapture one "
                "iteration, and launch that.",
                alone);
        const std::size_t launches = operations(report, OperationKind::graph_launch).size();
        require(launches == times,
                "graph launches: you have {}, the goal is {}.\nA graph of all the iterations "
                "costs as much to make as they cost to launch. Capture just one.",
                launches, times);
        report_count("kernels launched outside a graph", static_cast<double>(alone),
                     GoalKind::exactly, 0);
        report_count("graph launches", static_cast<double>(launches), GoalKind::exactly, times);
    }
    require(solver.enqueues == 1 && graph_calls.instantiated == 1,
            "You called `enqueue` {} times and instantiated {} times; the goal is once each.\nBoth "
            "are slow. Keep them out of the loop.",
            solver.enqueues, graph_calls.instantiated);
    require(graph_calls.graphs_destroyed == 1, "The graph must be destroyed, once.");
    require(graph_calls.executables_destroyed == 1, "The executable must be destroyed, once.");
}

TEST_CASE("the iterations follow the work in the stream, and have ended when repeat returns") {
    if (!simulated()) return;
    Solver solver(300);
    const Stream idle;
    const Marker before;
    const Marker after;
    // An idle stream's work is ordered only after what the host has waited for.
    const Report report = run_on_device([&] {
        before.put_in(solver.stream);
        solver.run(2);
        after.put_in(idle);
    });
    for (const Operation& kernel : operations(report, OperationKind::kernel)) {
        require(happens_before(report.operations.front(), kernel),
                "The graph may start before the caller's earlier work has ended.\nLaunch it in "
                "`stream`.");
        require(happens_before(kernel, report.operations.back()),
                "repeat returns while the launches are only queued.\nWait for the stream after the "
                "last one.");
    }
}

TEST_CASE("500 iterations on 10,000 floats", "[.time]") {
    expect_work({.bytes_loaded = 4 * 10'000 * 8 * 500, .bytes_stored = 4 * 10'000 * 8 * 500});
    Solver solver(10'000);
    const int iterations = timed_rounds(500);
    time_on_host([&] { solver.run(iterations); });
    solver.check();
}
