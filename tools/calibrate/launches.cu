// What it costs to start a kernel, a block and a warp.
#include <chrono>

#include "support.cuh"

namespace {

__global__ void do_nothing() {}

double seconds_per_block(int blocks, int threads, int shared_bytes) {
    return seconds_of([&] { do_nothing<<<blocks, threads, shared_bytes>>>(); }) / blocks;
}

void measure_blocks(Gpu& gpu) {
    gpu.set("block_start_seconds", seconds_per_block(1 << 22, warp_size, 0));
    const double each = gpu.multiprocessors() * gpu.clock_hz;

    // With all the shared memory, a block can start only when the one before it has ended.
    const auto all = static_cast<int>(gpu.properties.sharedMemPerBlockOptin);
    check(cudaFuncSetAttribute(do_nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, all));
    const double one_warp = seconds_per_block(1 << 19, warp_size, all) * each;
    gpu.set("block_turnaround_cycles", one_warp);
    gpu.set("warp_start_cycles", (seconds_per_block(1 << 19, 1024, all) * each - one_warp) / 31);
}

constexpr int chain = 500;

double graph_node_seconds() {
    cudaStream_t stream = nullptr;
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t instance = nullptr;
    check(cudaStreamCreate(&stream));
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    for (int i = 0; i < chain; ++i) do_nothing<<<1, warp_size, 0, stream>>>();
    check(cudaStreamEndCapture(stream, &graph));
    check(cudaGraphInstantiateWithFlags(&instance, graph, 0));
    const double seconds = seconds_of([&] { check(cudaGraphLaunch(instance, stream)); });
    check(cudaGraphExecDestroy(instance));
    check(cudaGraphDestroy(graph));
    check(cudaStreamDestroy(stream));
    return seconds / chain;
}

__global__ void wait_cycles(long long cycles) {
    for (const long long start = clock64(); clock64() - start < cycles;) {
    }
}

}  // namespace

void measure_launches(Gpu& gpu) {
    measure_blocks(gpu);
    const auto launch_chain = [] {
        for (int i = 0; i < chain; ++i) do_nothing<<<1, warp_size>>>();
    };
    // Behind a long kernel, the launches wait in the stream. The host's time then does not count.
    gpu.set("kernel_seconds", median_of([&] {
                wait_cycles<<<1, 1>>>(static_cast<long long>(gpu.clock_hz / 50));
                return seconds_once(launch_chain) / chain;
            }));
    gpu.set("graph_node_seconds", graph_node_seconds());

    const auto host_seconds = [](auto work) {
        return median_of([&] {
            check(cudaDeviceSynchronize());
            const auto start = std::chrono::steady_clock::now();
            work();
            const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
            return taken.count() / chain;
        });
    };
    const double call = host_seconds(launch_chain);
    gpu.set("host_call_seconds", call);
    gpu.set("host_wait_seconds", host_seconds([] {
                                     for (int i = 0; i < chain; ++i) {
                                         do_nothing<<<1, warp_size>>>();
                                         check(cudaDeviceSynchronize());
                                     }
                                 }) - call);
}
