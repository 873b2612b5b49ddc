// What the runtime API promises about waiting, and what it does not.
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

#include "cases.cuh"

constexpr int bytes = 32 * sizeof(int);

__global__ void bump(int* data) { data[threadIdx.x] += 1; }
__global__ void fill(int* data) { data[threadIdx.x] = 1; }

void expect(bool holds) {
    if (!holds) std::exit(3);
}

cudaStream_t new_stream(unsigned flags = cudaStreamDefault) {
    cudaStream_t stream = nullptr;
    cudaStreamCreateWithFlags(&stream, flags);
    return stream;
}

struct Pinned {
    Pinned() { cudaMallocHost(&data, 2 * bytes); }
    Pinned(const Pinned&) = delete;
    ~Pinned() { cudaFreeHost(data); }
    int* data = nullptr;
};

cudaGraph_t graph_that_bumps(int* data) {
    cudaStream_t stream = new_stream();
    cudaGraph_t graph = nullptr;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    bump<<<1, 32, 0, stream>>>(data);  // <- two_graphs: unsynchronized
    cudaStreamEndCapture(stream, &graph);
    return graph;
}

CASE(staged_copy) {
    const Buffer<int> data(32);
    const std::vector<int> host(32);
    cudaStream_t stream = new_stream(fixed ? cudaStreamDefault : cudaStreamNonBlocking);
    cudaMemcpy(data.data, host.data(), bytes, cudaMemcpyHostToDevice);  // <- staged_copy: unsynchronized?
    bump<<<1, 32, 0, stream>>>(data.data);                              // <- staged_copy: unsynchronized?
}

CASE(staged_copy_awaited) {  // <- staged_copy_awaited: none
    const Buffer<int> data(32);
    const std::vector<int> host(32);
    cudaStream_t stream = new_stream(cudaStreamNonBlocking);
    cudaEvent_t arrived = nullptr;
    cudaEventCreate(&arrived);
    cudaMemcpy(data.data, host.data(), bytes, cudaMemcpyHostToDevice);
    if (fixed) {
        cudaEventRecord(arrived);
        cudaStreamWaitEvent(stream, arrived);
    } else {
        cudaDeviceSynchronize();
    }
    bump<<<1, 32, 0, stream>>>(data.data);
}

CASE(copy_within_host) {  // <- copy_within_host: none
    const Pinned from, to;
    from.data[0] = 3;
    cudaMemcpyAsync(to.data, from.data, bytes, fixed ? cudaMemcpyHostToHost : cudaMemcpyDefault, new_stream());
    expect(to.data[0] == 3);
}

CASE(memset_of_managed) {
    int* data = nullptr;
    fixed ? cudaMallocHost(&data, bytes) : cudaMallocManaged(&data, bytes);
    cudaMemset(data, 0, bytes);  // <- memset_of_managed: unsynchronized
    expect(data[0] == 0);
    fixed ? cudaFreeHost(data) : cudaFree(data);
}

CASE(free_does_not_wait) {
    cudaStream_t stream = new_stream();
    int* data = nullptr;
    cudaMallocAsync(&data, bytes, stream);
    fill<<<1, 32, 0, stream>>>(data);  // <- free_does_not_wait: unsynchronized
    if (fixed) cudaStreamSynchronize(stream);
    cudaFree(data);  // <- free_does_not_wait: unsynchronized
}

CASE(allocated_in_other_stream) {
    cudaStream_t one = new_stream();
    cudaStream_t two = fixed ? one : new_stream();
    int* data = nullptr;
    cudaMallocAsync(&data, bytes, one);  // <- allocated_in_other_stream: unsynchronized
    fill<<<1, 32, 0, two>>>(data);       // <- allocated_in_other_stream: unsynchronized
    cudaFreeAsync(data, two);
}

CASE(capture_modes) {  // <- capture_modes: none
    const auto allocates = [] {
        void* data = nullptr;
        return cudaMalloc(&data, bytes) == cudaSuccess && cudaFree(data) == cudaSuccess;
    };
    for (const auto mode : {cudaStreamCaptureModeGlobal, cudaStreamCaptureModeThreadLocal, cudaStreamCaptureModeRelaxed}) {
        cudaStream_t stream = new_stream(cudaStreamNonBlocking);
        cudaGraph_t graph = nullptr;
        const bool allowed = mode == cudaStreamCaptureModeRelaxed || (fixed && mode == cudaStreamCaptureModeThreadLocal);
        cudaStreamBeginCapture(stream, mode);
        if (fixed) {
            std::thread([&] { expect(allocates() == allowed); }).join();
        } else {
            expect(allocates() == allowed);
        }
        expect(cudaStreamEndCapture(stream, &graph) == (allowed ? cudaSuccess : cudaErrorStreamCaptureInvalidated));
    }
}

CASE(capture_errors) {  // <- capture_errors: none
    cudaStream_t stream = new_stream();
    cudaGraph_t graph = nullptr;
    cudaStreamCaptureStatus status{};
    cudaStreamBeginCapture(stream, fixed ? cudaStreamCaptureModeThreadLocal : cudaStreamCaptureModeGlobal);
    std::thread([&] { expect(cudaStreamEndCapture(stream, &graph) == cudaErrorStreamCaptureWrongThread); }).join();
    const auto callback = [](cudaStream_t, cudaError_t, void*) {};
    expect(cudaStreamAddCallback(stream, callback, nullptr, 0) == cudaErrorStreamCaptureUnsupported);
    expect(cudaStreamIsCapturing(nullptr, &status) == cudaErrorStreamCaptureImplicit);
    expect(cudaStreamEndCapture(stream, &graph) == cudaErrorStreamCaptureInvalidated);
}

// Two launches of one graph are ordered, in whichever streams. Those of two graphs are not.
CASE(two_graphs) {
    const Buffer<int> data(32);
    cudaGraph_t graph = graph_that_bumps(data.data);
    cudaGraphExec_t one = nullptr;
    cudaGraphExec_t two = nullptr;
    cudaGraphInstantiate(&one, graph, 0);
    cudaGraphInstantiate(&two, graph, 0);
    cudaGraphLaunch(one, new_stream());
    cudaGraphLaunch(fixed ? one : two, new_stream());
}

CASE(not_instantiated) {
    const Buffer<int> data(32);
    cudaGraph_t graph = graph_that_bumps(data.data);
    auto* runnable = reinterpret_cast<cudaGraphExec_t>(graph);
    if (fixed) cudaGraphInstantiate(&runnable, graph, 0);
    cudaGraphLaunch(runnable, nullptr);  // <- not_instantiated: invalid-call
}

CASE(stream_of_each_thread) {
    const Buffer<int> data(32);
    cudaStream_t stream = fixed ? new_stream() : cudaStreamPerThread;
    for (int thread = 0; thread < 2; ++thread) {
        std::thread([&] { bump<<<1, 32, 0, stream>>>(data.data); }).join();  // <- stream_of_each_thread: unsynchronized
    }
}

CASE(call_in_host_function) {
    const Buffer<int> data(32);
    const auto clear = [](void* pointer) {
        if (pointer != nullptr) cudaMemset(pointer, 0, bytes);  // <- call_in_host_function: invalid-call
    };
    cudaLaunchHostFunc(nullptr, clear, fixed ? nullptr : data.data);
}

__global__ void maybe_trap(bool traps) {
    if (traps) __trap();
}

CASE(callback_after_failure) {  // <- callback_after_failure: none
    cudaError_t seen = cudaErrorUnknown;
    const auto callback = [](cudaStream_t, cudaError_t status, void* result) { *static_cast<cudaError_t*>(result) = status; };
    maybe_trap<<<1, 1>>>(!fixed);
    cudaStreamAddCallback(nullptr, callback, &seen, 0);
    expect(cudaDeviceSynchronize() == seen);
}

// With CUDA_LAUNCH_BLOCKING=1, the launch itself gives the error.
CASE(blocking_launch) {
    maybe_trap<<<1, 1>>>(!fixed);
    std::puts(cudaGetErrorName(cudaGetLastError()));
}

CASE(after_reset) {  // <- after_reset: none
    cudaStream_t stream = nullptr;
    int priority = 1;
    cudaStreamCreateWithPriority(&stream, 0, -100);
    expect(cudaStreamGetPriority(stream, &priority) == cudaSuccess && priority == -5);
    if (!fixed) cudaDeviceReset();
    expect(cudaStreamSynchronize(stream) == (fixed ? cudaSuccess : cudaErrorInvalidResourceHandle));
}

CASE(query_ignored) {
    const Buffer<int> data(32);
    const Pinned host;
    cudaMemcpyAsync(host.data, data.data, bytes, cudaMemcpyDeviceToHost);
    while (cudaStreamQuery(nullptr) == cudaErrorNotReady && fixed) {
    }
    expect(host.data[0] == 0);  // <- query_ignored: unsynchronized
}

// The mended case reads into the other half of the same page.
CASE(file_read_in_flight) {
    const Buffer<int> data(32);
    const Pinned host;
    std::FILE* file = std::fopen("/dev/zero", "rb");
    std::setvbuf(file, nullptr, _IONBF, 0);
    cudaMemcpyAsync(data.data, host.data, bytes, cudaMemcpyHostToDevice);
    expect(std::fread(host.data + (fixed ? 32 : 31), 1, bytes, file) == bytes);  // <- file_read_in_flight: unsynchronized
    std::fclose(file);
}

// What fread becomes under _FORTIFY_SOURCE.
extern "C" size_t __fread_chk(void* to, size_t room, size_t size, size_t count, std::FILE* file);

CASE(fortified_read_in_flight) {
    const Buffer<int> data(32);
    const Pinned host;
    std::FILE* file = std::fopen("/dev/zero", "rb");
    std::setvbuf(file, nullptr, _IONBF, 0);
    cudaMemcpyAsync(data.data, host.data, bytes, cudaMemcpyHostToDevice);
    expect(__fread_chk(host.data + (fixed ? 32 : 31), bytes, 1, bytes, file) == bytes);  // <- fortified_read_in_flight: unsynchronized
    std::fclose(file);
}

CASE(many_streams) {  // <- many_streams: none
    const Buffer<int> data(32);
    cudaStream_t first = new_stream();
    cudaStreamDestroy(first);
    for (int round = 0; round < (fixed ? 1 : 1000); ++round) {
        cudaStream_t stream = new_stream();
        cudaMemsetAsync(data.data, 0, bytes, stream);
        cudaStreamSynchronize(stream);
        expect(cudaStreamSynchronize(first) == cudaErrorInvalidResourceHandle);
        cudaStreamDestroy(stream);
    }
}

__constant__ int table[32];

CASE(symbol_from_device) {
    const Buffer<int> data(32);
    cudaMemcpyToSymbol(table, data.data, bytes, 0, fixed ? cudaMemcpyDeviceToDevice : cudaMemcpyHostToDevice);  // <- symbol_from_device: invalid-copy
}

CASE(memset_of_a_word) {
    const Buffer<int> data(32);
    cudaMemset(data.data, fixed ? 0x7f7f7f7f : 1000, bytes);  // <- memset_of_a_word: invalid-copy?
}

// The mended case copies as many bytes, of which it needs only the first four.
CASE(size_of_pointer) {
    int* result = nullptr;
    int* pair = nullptr;
    int host[2] = {};
    cudaMalloc(&result, sizeof(result));  // NOLINT(bugprone-sizeof-expression)
    cudaMalloc(&pair, 2 * sizeof(pair[0]));
    fill<<<1, 1>>>(fixed ? pair : result);
    cudaMemcpy(host, fixed ? pair : result, 8, cudaMemcpyDeviceToHost);  // <- size_of_pointer: invalid-copy
    cudaFree(result);
    cudaFree(pair);
}

CASE(short_static_array) {
    static int host[32];
    const Buffer<int> data(32);
    cudaMemcpy(host + (fixed ? 0 : 1), data.data, bytes, cudaMemcpyDeviceToHost);  // <- short_static_array: invalid-copy
}

// The first copy starts in the middle of the block, after bytes that look like a small size.
void copy_into_vector(std::size_t count, bool fixed) {
    const Buffer<int> data(count + 2048);
    std::vector<int> host(count);
    host[2] = 64;
    cudaMemcpy(&host[4], data.data, (count - 4) * sizeof(int), cudaMemcpyDeviceToHost);
    cudaMemcpy(host.data(), data.data, (count + (fixed ? 0 : 2048)) * sizeof(int), cudaMemcpyDeviceToHost);
}
CASE(short_vector) { copy_into_vector(900, fixed); }
CASE(short_large_vector) { copy_into_vector(9'000'000, fixed); }
