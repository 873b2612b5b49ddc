// cuda::memcpy_async into shared memory, completed once by a barrier and once by a two-stage
// pipeline.
#include <cooperative_groups.h>
#include <cstdio>
#include <cstdlib>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <vector>
#define CHECK(call)                                                  \
    do {                                                             \
        cudaError_t e_ = (call);                                     \
        if (e_ != cudaSuccess) {                                     \
            printf("line %d: %s\n", __LINE__, cudaGetErrorName(e_)); \
            exit(1);                                                 \
        }                                                            \
    } while (0)

template <class T>
T* upload(const std::vector<T>& h) {
    T* d;
    CHECK(cudaMalloc(&d, h.size() * sizeof(T)));
    CHECK(cudaMemcpy(d, h.data(), h.size() * sizeof(T), cudaMemcpyHostToDevice));
    return d;
}
template <class T>
std::vector<T> download(const T* d, size_t n) {
    CHECK(cudaGetLastError());
    std::vector<T> h(n);
    CHECK(cudaMemcpy(h.data(), d, n * sizeof(T), cudaMemcpyDeviceToHost));
    return h;
}
#pragma nv_diag_suppress static_var_with_dynamic_init

const int B = 64, TILES = 6;

__global__ void withBarrier(const int* in, int* out) {
    __shared__ alignas(16) int tile[B];
    __shared__ cuda::barrier<cuda::thread_scope_block> arrived;
    auto block = cooperative_groups::this_thread_block();
    if (threadIdx.x == 0) init(&arrived, B);
    block.sync();
    cuda::memcpy_async(block, tile, in + blockIdx.x * B, sizeof tile, arrived);
    arrived.arrive_and_wait();
    out[blockIdx.x * B + threadIdx.x] = tile[threadIdx.x] * tile[B - 1 - threadIdx.x];
}

__global__ void withPipeline(const int* in, int* out) {
    __shared__ int stage[2][B];
    auto pipe = cuda::make_pipeline();
    int t = threadIdx.x, requested = 0, sum = 0;
    for (int k = 0; k < TILES; k++) {
        for (; requested < TILES && requested < k + 2; requested++) {
            pipe.producer_acquire();
            cuda::memcpy_async(&stage[requested % 2][t], &in[requested * B + t], sizeof(int), pipe);
            pipe.producer_commit();
        }
        pipe.consumer_wait();
        __syncthreads();
        sum += (k + 1) * stage[k % 2][(t + 33) % B];
        __syncthreads();
        pipe.consumer_release();
    }
    out[t] = sum;
}

static void show(const char* name, const std::vector<int>& v) {
    long sum = 0;
    for (int x : v) sum += x;
    printf("%s: first %d, last %d, sum %ld\n", name, v.front(), v.back(), sum);
}

int main() {
    std::vector<int> h(B * TILES);
    for (int i = 0; i < B * TILES; i++) h[i] = 1 + i * 11 % 43;
    int *in = upload(h), *out = upload(h);
    withBarrier<<<TILES, B>>>(in, out);
    show("barrier", download(out, B * TILES));
    withPipeline<<<1, B>>>(in, out);
    show("pipeline", download(out, B));
    CHECK(cudaFree(in));
    CHECK(cudaFree(out));
    return 0;
}
