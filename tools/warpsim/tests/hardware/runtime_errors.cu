// Misuses the runtime in many ways and prints its answers. A sticky error comes last.
#include <cassert>
#include <cstdio>
#include <cstring>

#define SHOW(call) show(#call, call)

void show(const char* what, cudaError_t status) {
    std::printf("%s: %s, %s\n", what, cudaGetErrorName(status), cudaGetErrorString(status));
}

__constant__ int table[4];
__global__ void touch(int* data) { data[threadIdx.x] = 1; }
__global__ void __launch_bounds__(64) bounded(int* data) { data[threadIdx.x] = 1; }
__global__ void insist(int value) { assert(value == 0); }
__global__ void give_up() { __trap(); }

cudaError_t launched(dim3 grid, dim3 block, size_t shared, int* data) {
    touch<<<grid, block, shared>>>(data);
    return cudaGetLastError();
}

void misuse_launches(int* device) {
    SHOW(launched(0, 1, 0, device));
    SHOW(launched(1, 1025, 0, device));
    SHOW(launched(1, dim3(1, 1, 65), 0, device));
    SHOW(launched(dim3(1, 65536), 1, 0, device));
    SHOW(launched(1, 1, 49153, device));
    SHOW(launched(1, 1, 49152, device));
    bounded<<<1, 65>>>(device);
    SHOW(cudaPeekAtLastError());
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaFuncSetAttribute(touch, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
    void* arguments[] = {&device};
    SHOW(cudaLaunchCooperativeKernel(touch, 1 << 20, 32, arguments));
}

void misuse_memory(int* device) {
    int host[512] = {};
    void* pointer = nullptr;
    SHOW(cudaMalloc(&pointer, size_t{1} << 50));
    SHOW(cudaMalloc(&pointer, 0));
    SHOW(cudaFree(nullptr));
    SHOW(cudaFree(host));
    SHOW(cudaFree(device + 1));
    SHOW(cudaFreeHost(device));
    SHOW(cudaMemcpy(host, device, 16, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, host, 16, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(device, host, 16, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy(device, device + 8, 16, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, device + 8, 16, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(device, host, 16, cudaMemcpyHostToHost));
    SHOW(cudaMemcpy(device, host, 16, static_cast<cudaMemcpyKind>(7)));
    SHOW(cudaMemcpy(device, host, 16, cudaMemcpyDefault));
    SHOW(cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(nullptr, host, 16, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 8, host, 16, 16, 2, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 8, host, 16, 16, 1, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 0, host, 0, 16, 1, cudaMemcpyHostToDevice));
    SHOW(cudaMallocManaged(&pointer, 0));
    SHOW(cudaMemset(device, 0, sizeof host));
    SHOW(cudaMemset(host, 0, 16));
    SHOW(cudaMemcpyToSymbol(table, host, 20));
    SHOW(cudaMemcpyToSymbol(host, host, 4));
    SHOW(cudaHostUnregister(host));
    SHOW(cudaSetDevice(99));
}

void misuse_streams(int* device) {
    cudaEvent_t timed = nullptr;
    cudaEvent_t untimed = nullptr;
    cudaStream_t stream = nullptr;
    cudaStream_t side = nullptr;
    cudaGraph_t graph = nullptr;
    float elapsed = 0;
    cudaEventCreate(&timed);
    cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
    cudaStreamCreate(&stream);
    cudaStreamCreate(&side);
    SHOW(cudaEventQuery(timed));
    SHOW(cudaEventElapsedTime(&elapsed, timed, timed));
    cudaEventRecord(timed);
    cudaEventRecord(untimed);
    cudaDeviceSynchronize();
    SHOW(cudaEventElapsedTime(&elapsed, timed, untimed));
    SHOW(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
    SHOW(cudaStreamEndCapture(stream, &graph));
    SHOW(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    SHOW(cudaStreamSynchronize(stream));
    SHOW(cudaMemsetAsync(device, 0, 4, stream));
    SHOW(cudaStreamEndCapture(stream, &graph));
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    SHOW(launched(1, 1, 0, device) == cudaSuccess ? cudaSuccess : cudaErrorUnknown);
    SHOW(cudaStreamEndCapture(stream, &graph));
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaEventRecord(untimed, stream);
    cudaStreamWaitEvent(side, untimed);
    cudaMemsetAsync(device, 0, 4, side);
    SHOW(cudaStreamEndCapture(stream, &graph));
}

int main(int argc, char** argv) {
    int* device = nullptr;
    cudaMalloc(&device, 1024);
    const auto chosen = [&](const char* name) {
        return argc > 1 && std::strcmp(argv[1], name) == 0;
    };
    if (chosen("arguments")) {
        misuse_launches(device);
        misuse_memory(device);
        misuse_streams(device);
        cudaGetLastError();
    }
    if (chosen("null")) touch<<<1, 1>>>(nullptr);
    if (chosen("misaligned"))
        touch<<<1, 1>>>(reinterpret_cast<int*>(reinterpret_cast<char*>(device) + 1));
    if (chosen("assert")) insist<<<1, 1>>>(1);
    if (chosen("trap")) give_up<<<1, 1>>>();
    int count = 0;
    void* more = nullptr;
    SHOW(cudaGetLastError());
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaMalloc(&more, 0));
    SHOW(cudaMemset(device, 0, 4));
    SHOW(cudaGetDeviceCount(&count));
    SHOW(cudaFree(device));
}
