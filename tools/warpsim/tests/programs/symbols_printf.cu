// __constant__ and __device__ variables, with the results printed by one device thread.
#include <cassert>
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

struct Limits {
    int low, high;
};

__constant__ int taps[5];
__constant__ Limits limits = {-20, 45};
__device__ int samples[68];
__device__ int filtered[64];
__device__ unsigned launches = 10;

__global__ void filter() {
    int i = threadIdx.x, sum = 0;
    assert(blockDim.x == 64);
    for (int k = 0; k < 5; k++) sum += taps[k] * samples[i + k];
    filtered[i] = min(max(sum, limits.low), limits.high);
    if (i == 0) launches++;
}

__global__ void describe(const int* values, char tag) {
    if (threadIdx.x != 0 || blockIdx.x != 0) return;
    long long total = 0;
    for (int i = 0; i < 64; i++) total += values[i];
    printf("[%c] %s %lld, mean %.4g\n", tag, "total", total, total / 64.0);
    printf("[%c] first %+5d, last %-5d| launches 0x%04x, 100%%\n", tag, values[0], values[63],
           launches);
}

int main() {
    int hostTaps[5] = {1, -2, 4, -2, 1}, hostSamples[68], *address, stronger = 7;
    for (int i = 0; i < 68; i++) hostSamples[i] = i * 5 % 17;
    CHECK(cudaMemcpyToSymbol(taps, hostTaps, sizeof hostTaps));
    CHECK(cudaMemcpyToSymbol(samples, hostSamples, sizeof hostSamples));
    CHECK(cudaGetSymbolAddress((void**)&address, filtered));
    for (char tag : {'a', 'b'}) {
        filter<<<1, 64>>>();
        describe<<<2, 32>>>(address, tag);
        CHECK(cudaGetLastError());
        CHECK(cudaDeviceSynchronize());
        CHECK(cudaMemcpyToSymbol(taps, &stronger, sizeof(int), 2 * sizeof(int)));
    }
    unsigned count;
    size_t bytes;
    CHECK(cudaMemcpyFromSymbol(&count, launches, sizeof count));
    CHECK(cudaGetSymbolSize(&bytes, filtered));
    printf("host: launches %u, filtered has %zu bytes\n", count, bytes);
    return 0;
}
