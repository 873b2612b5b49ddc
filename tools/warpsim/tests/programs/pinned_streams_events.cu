// Chunks travel through three streams; a fourth waits on their events and sums the whole array.
#include <cstdio>
#include <cstdlib>
#define CHECK(call)                                                  \
    do {                                                             \
        cudaError_t e_ = (call);                                     \
        if (e_ != cudaSuccess) {                                     \
            printf("line %d: %s\n", __LINE__, cudaGetErrorName(e_)); \
            exit(1);                                                 \
        }                                                            \
    } while (0)

__global__ void polynomial(int* chunk, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) chunk[i] = chunk[i] * chunk[i] - 3 * chunk[i] + 1;
}

__global__ void total(const int* all, int n, int* sum) {
    int mine = 0;
    for (int i = threadIdx.x; i < n; i += blockDim.x) mine += all[i];
    atomicAdd(sum, mine);
}

int main() {
    const int STREAMS = 3, CHUNK = 1000, N = STREAMS * CHUNK;
    int devices, *host, *hostSum, *dev, *devSum;
    cudaDeviceProp prop;
    CHECK(cudaGetDeviceCount(&devices));
    CHECK(cudaSetDevice(0));
    CHECK(cudaGetDeviceProperties(&prop, 0));
    printf("warp size %d, at most %d threads per block\n", prop.warpSize, prop.maxThreadsPerBlock);
    CHECK(cudaMallocHost(&host, N * sizeof(int)));
    CHECK(cudaHostAlloc(&hostSum, sizeof(int), cudaHostAllocDefault));
    CHECK(cudaMalloc(&dev, N * sizeof(int)));
    for (int i = 0; i < N; i++) host[i] = i % 97;

    cudaStream_t lane[STREAMS], collector;
    cudaEvent_t done[STREAMS], start, stop;
    CHECK(cudaStreamCreateWithFlags(&collector, cudaStreamNonBlocking));
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    CHECK(cudaEventRecord(start, collector));
    CHECK(cudaMallocAsync(&devSum, sizeof(int), collector));
    CHECK(cudaMemsetAsync(devSum, 0, sizeof(int), collector));
    for (int s = 0; s < STREAMS; s++) {
        int *h = host + s * CHUNK, *d = dev + s * CHUNK;
        CHECK(cudaStreamCreate(&lane[s]));
        CHECK(cudaEventCreateWithFlags(&done[s], cudaEventDisableTiming));
        CHECK(cudaMemcpyAsync(d, h, CHUNK * sizeof(int), cudaMemcpyHostToDevice, lane[s]));
        polynomial<<<(CHUNK + 127) / 128, 128, 0, lane[s]>>>(d, CHUNK);
        CHECK(cudaEventRecord(done[s], lane[s]));
        CHECK(cudaMemcpyAsync(h, d, CHUNK * sizeof(int), cudaMemcpyDeviceToHost, lane[s]));
        CHECK(cudaStreamWaitEvent(collector, done[s], 0));
    }
    total<<<1, 256, 0, collector>>>(dev, N, devSum);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpyAsync(hostSum, devSum, sizeof(int), cudaMemcpyDeviceToHost, collector));
    CHECK(cudaFreeAsync(devSum, collector));
    CHECK(cudaEventRecord(stop, collector));
    CHECK(cudaEventSynchronize(stop));
    CHECK(cudaEventQuery(stop));
    float ms;
    CHECK(cudaEventElapsedTime(&ms, start, stop));
    printf("total %d, elapsed time is %s\n", *hostSum, ms >= 0 ? "valid" : "negative");
    for (int s = 0; s < STREAMS; s++) {
        CHECK(cudaStreamSynchronize(lane[s]));
        printf("chunk %d ends with %d\n", s, host[(s + 1) * CHUNK - 1]);
        CHECK(cudaEventDestroy(done[s]));
        CHECK(cudaStreamDestroy(lane[s]));
    }
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(stop));
    CHECK(cudaStreamDestroy(collector));
    CHECK(cudaFreeHost(host));
    CHECK(cudaFreeHost(hostSum));
    CHECK(cudaFree(dev));
    return 0;
}
