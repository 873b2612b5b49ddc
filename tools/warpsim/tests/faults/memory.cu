// Bad addresses and values that were never set.
#include <vector>

#include "cases.cuh"

template <bool fixed>
__global__ void tail(int* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (!fixed || i < n) out[i] = i;  // <- tail: out-of-bounds
}
CASE(tail) { LAUNCH(tail, 4, 256, Buffer<int>(1000).data, 1000); }

template <bool fixed>
__global__ void before_start(const int* in, int* out) {
    const int i = threadIdx.x;
    if (!fixed || i > 0) out[i] = in[i - 1];  // <- before_start: out-of-bounds
}
CASE(before_start) { LAUNCH(before_start, 1, 32, Buffer<int>(32).data, Buffer<int>(32).data); }

template <bool fixed>
__global__ void wrapped_index(const int* in, int* out) {
    if (!fixed || threadIdx.x > 0) out[threadIdx.x] = in[threadIdx.x - 1];  // <- wrapped_index: out-of-bounds
}
CASE(wrapped_index) { LAUNCH(wrapped_index, 1, 32, Buffer<int>(32).data, Buffer<int>(32).data); }

template <bool fixed>
__global__ void into_next_array(int* out) {
    __shared__ int first[fixed ? 33 : 32];
    __shared__ int second[32];
    first[threadIdx.x + 1] = 1;  // <- into_next_array: out-of-bounds
    second[threadIdx.x] = 2;
    __syncthreads();
    out[threadIdx.x] = first[1 + threadIdx.x / 2] + second[31 - threadIdx.x];
}
CASE(into_next_array) { LAUNCH(into_next_array, 1, 32, Buffer<int>(32).data); }

__global__ void dynamic_size(int* out) {
    extern __shared__ int ring[];
    ring[threadIdx.x] = 1;  // <- dynamic_size: out-of-bounds
    __syncthreads();
    out[threadIdx.x] = ring[0];
}
CASE(dynamic_size) { dynamic_size<<<1, 64, fixed ? 64 * sizeof(int) : 64>>>(Buffer<int>(64).data); }

template <bool fixed>
__global__ void erased_local_overrun(int* out, int n) {
    int first[4];
    int second[4];
    for (int i = 0; i < 4; ++i) first[i] = second[i] = 7;
    out[threadIdx.x] = first[fixed ? n - 1 : n] + second[n - 1];  // <- erased_local_overrun: out-of-bounds
}
CASE(erased_local_overrun) { LAUNCH(erased_local_overrun, 1, 32, Buffer<int>(32).data, 4); }

__constant__ int taps[5];
__global__ void constant_overrun(int* out, int n) { out[0] = taps[n]; }  // <- constant_overrun: out-of-bounds
CASE(constant_overrun) { constant_overrun<<<1, 1>>>(Buffer<int>(1).data, fixed ? 4 : 5); }

__global__ void in_library(int* bins, int bin) {
    atomicAdd(&bins[bin], 1);  // <- in_library: out-of-bounds
}
CASE(in_library) { in_library<<<1, 32>>>(Buffer<int>(8).data, fixed ? 7 : 8); }

__device__ int descend(int n, int step) {
    return n == 0 ? 1 : 3 * descend(n - step, step) % 7;  // <- recursion: out-of-bounds
}
__global__ void recursion(int* out, int step) { out[0] = descend(9, step); }
CASE(recursion) { recursion<<<1, 1>>>(Buffer<int>(1).data, fixed ? 3 : 2); }

__global__ void misaligned(const float* in, float4* out) {
    *out = *reinterpret_cast<const float4*>(in);  // <- misaligned: misaligned
}
CASE(misaligned) { misaligned<<<1, 1>>>(Buffer<float>(8).data + (fixed ? 4 : 2), Buffer<float4>(1).data); }

__global__ void increment(int* data) {
    data[threadIdx.x] += 1;  // <- host_pointer: invalid-pointer, freed: invalid-pointer, never_cleared: uninitialized, short_upload: uninitialized
}
CASE(host_pointer) { increment<<<1, 32>>>(fixed ? Buffer<int>(32).data : std::vector<int>(32).data()); }
CASE(freed) {
    const Buffer<int> kept(32);
    int* const dangling = Buffer<int>(32).data;
    increment<<<1, 32>>>(fixed ? kept.data : dangling);
}
CASE(never_cleared) { increment<<<1, 32>>>(Buffer<int>(32, fixed).data); }
CASE(short_upload) {
    const Buffer<int> data(32, false);
    cudaMemcpy(data.data, std::vector<int>(32).data(), fixed ? 32 * sizeof(int) : 32, cudaMemcpyHostToDevice);
    increment<<<1, 32>>>(data.data);
}

__global__ void unset_counter(int* count) { atomicAdd(count, 1); }  // <- unset_counter: uninitialized
CASE(unset_counter) { unset_counter<<<1, 32>>>(Buffer<int>(1, fixed).data); }

__global__ void unset_copy(const float* in, float* out) { out[0] = in[0]; }  // <- unset_copy: uninitialized
CASE(unset_copy) { unset_copy<<<1, 1>>>(Buffer<float>(1, fixed).data, Buffer<float>(1).data); }

template <bool fixed>
__global__ void unset_slots(int* out, unsigned n) {
    __shared__ int part[64];
    if (fixed || threadIdx.x < n) part[threadIdx.x] = 1;
    __syncthreads();
    for (unsigned gap = 32; gap > 0; gap /= 2) {
        if (threadIdx.x < gap) part[threadIdx.x] += part[threadIdx.x + gap];  // <- unset_slots: uninitialized
        __syncthreads();
    }
    if (threadIdx.x == 0) *out = part[0];
}
CASE(unset_slots) { LAUNCH(unset_slots, 1, 64, Buffer<int>(1).data, 50); }

#pragma nv_diag_suppress 549  // nvcc's own warning, which it gives only in the simplest cases.
template <bool fixed>
__global__ void unset_accumulator(const float* in, float* out, int n) {
    float sum;
    if (fixed) sum = 0;
    // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign)
    for (int k = 0; k < n; ++k) sum += in[k];  // <- unset_accumulator: uninitialized
    out[threadIdx.x] = sum;                    // NOLINT(clang-analyzer-core.uninitialized.Assign)
}
CASE(unset_accumulator) { LAUNCH(unset_accumulator, 1, 32, Buffer<float>(8).data, Buffer<float>(32).data, 8); }

template <bool fixed>
__global__ void unset_maximum(const int* in, int* out, int n) {
    int best[2];
    if (fixed) best[0] = best[1] = 0;
    for (int k = 0; k < n; ++k) {
        // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult)
        if (in[k] > best[k % 2]) out[k] = 1;  // <- unset_maximum: uninitialized
    }
}
CASE(unset_maximum) { LAUNCH(unset_maximum, 1, 1, Buffer<int>(8).data, Buffer<int>(8).data, 8); }

// Correct: padding, bit fields and a load whose value is dropped are all never set.
struct Padded {
    char tag;
    double value;
    unsigned low : 3, high : 5;
};
__device__ __noinline__ Padded make_padded(int seed) {
    Padded made;
    made.tag = 'x';
    made.value = seed;
    made.low = seed;
    made.high = 0;
    return made;
}
__global__ void unset_but_unused(Padded* made, Padded* copies, const int* unset, int* out) {
    made[threadIdx.x] = make_padded(threadIdx.x);
    __syncthreads();
    copies[threadIdx.x] = made[31 - threadIdx.x];
    const int dropped = *static_cast<const volatile int*>(unset);
    out[threadIdx.x] = threadIdx.x > 40 ? dropped : copies[threadIdx.x].low;
}
CASE(unset_but_unused) {  // <- unset_but_unused: none
    unset_but_unused<<<1, 32>>>(Buffer<Padded>(32, fixed).data, Buffer<Padded>(32, false).data, Buffer<int>(1, false).data, Buffer<int>(32).data);
}
