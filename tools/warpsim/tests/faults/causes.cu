// Mistakes in kernels whose message must name a particular cause.
#include <cuda_pipeline.h>
#include <mma.h>
#include <sys/resource.h>

#include <cstdio>
#include <new>

#include "cases.cuh"

namespace wmma = nvcuda::wmma;

template <bool fixed>
__global__ void unset_fragment(const half* input, float* output) {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> b;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
    if (fixed) wmma::fill_fragment(sum, 0);
    wmma::load_matrix_sync(a, input, 16);
    wmma::load_matrix_sync(b, input, 16);
    wmma::mma_sync(sum, a, b, sum);
    wmma::store_matrix_sync(output, sum, 16, wmma::mem_col_major);  // <- unset_fragment: uninitialized
}
CASE(unset_fragment) { LAUNCH(unset_fragment, 1, 32, Buffer<half>(256).data, Buffer<float>(256).data); }

// The mended kernel returns early, and the optimiser may merge its two stores.
template <bool fixed>
__global__ void barrier_passed_by(int* data, int count) {
    if (fixed && threadIdx.x >= count) {
        data[threadIdx.x] = 0;
        return;
    }
    if (threadIdx.x < count) __syncthreads();  // <- barrier_passed_by: barrier-divergence
    data[threadIdx.x] = count;                 // <- barrier_passed_by: barrier-divergence
}
CASE(barrier_passed_by) { LAUNCH(barrier_passed_by, 1, 96, Buffer<int>(96).data, 40); }

template <bool fixed>
__global__ void two_barriers(int* data) {
    if (threadIdx.x < 32) {
        data[threadIdx.x] = 1;
        if (fixed) asm volatile("barrier.sync 0;");
        if (!fixed) asm volatile("barrier.sync.aligned 0;");  // <- two_barriers: barrier-divergence
    } else {
        if (fixed) asm volatile("barrier.sync 0;");
        if (!fixed) asm volatile("barrier.sync.aligned 0;");  // <- two_barriers: barrier-divergence
        data[threadIdx.x] = data[threadIdx.x - 32];
    }
}
CASE(two_barriers) { LAUNCH(two_barriers, 1, 64, Buffer<int>(64).data); }

template <bool fixed>
__global__ void odd_width(int* data) {
    data[threadIdx.x] = __shfl_sync(0xffffffff, threadIdx.x, 0, fixed ? 16 : 12);  // <- odd_width: warp-mask
}
CASE(odd_width) { LAUNCH(odd_width, 1, 32, Buffer<int>(32).data); }

template <bool fixed>
__global__ void copy_not_awaited(float4* data) {
    __shared__ float4 stage[32];
    __pipeline_memcpy_async(&stage[threadIdx.x], &data[threadIdx.x], sizeof(float4));  // <- copy_not_awaited: uninitialized
    __pipeline_commit();
    if (fixed) __pipeline_wait_prior(0);
    __syncthreads();
    data[32 + threadIdx.x].x = 2 * stage[threadIdx.x ^ 1].z;  // <- copy_not_awaited: uninitialized
}
CASE(copy_not_awaited) { LAUNCH(copy_not_awaited, 1, 32, Buffer<float4>(64).data); }

__global__ void full_heap(int count) {
    volatile int* scratch = new int[count];  // <- full_heap: invalid-pointer
    scratch[3] = count;                      // <- full_heap: invalid-pointer
    delete[] scratch;
}
CASE(full_heap) { full_heap<<<1, 32>>>(fixed ? 1000 : 100'000); }

// The mended kernel has two names as well, and uses one after the other.
template <bool fixed>
__global__ void two_extern_arrays(float* data) {
    extern __shared__ float values[];
    extern __shared__ int counts[];
    values[threadIdx.x] = data[threadIdx.x];  // <- two_extern_arrays: out-of-bounds?
    if (fixed) data[threadIdx.x] = 2 * static_cast<volatile float*>(values)[threadIdx.x];
    __syncthreads();
    counts[threadIdx.x] = 1;  // <- two_extern_arrays: out-of-bounds?
    __syncthreads();
    data[threadIdx.x] += counts[0];
}
CASE(two_extern_arrays) { (fixed ? two_extern_arrays<true> : two_extern_arrays<false>)<<<1, 32, 256>>>(Buffer<float>(32).data); }

__global__ void width_for_pitch(float* image, int row_length) {
    image[blockIdx.x * row_length + threadIdx.x] *= 2;  // <- width_for_pitch: uninitialized
}
CASE(width_for_pitch) {
    float* image = nullptr;
    size_t pitch = 0;
    cudaMallocPitch(&image, &pitch, 30 * sizeof(float), 3);
    cudaMemset2D(image, pitch, 0, 30 * sizeof(float), 3);
    width_for_pitch<<<3, 30>>>(image, fixed ? pitch / sizeof(float) : 30);
    cudaFree(image);
}

template <bool fixed>
__global__ void no_fence_in_reader(int* data, volatile int* flag) {
    if (blockIdx.x == 0) {
        data[threadIdx.x] = 1;  // <- no_fence_in_reader: race?
        __threadfence();
        __syncthreads();
        if (threadIdx.x == 0) *flag = 1;
        return;
    }
    if (threadIdx.x == 0) {
        while (*flag == 0) {
        }
        if (fixed) __threadfence();
    }
    __syncthreads();
    data[64 + threadIdx.x] = data[0];  // <- no_fence_in_reader: race?
}
CASE(no_fence_in_reader) { LAUNCH(no_fence_in_reader, 2, 64, Buffer<int>(128).data, Buffer<int>(1).data); }

template <bool fixed>
__global__ void no_fence_in_writer(volatile int* data, volatile int* flag) {
    if (blockIdx.x == 1) {
        data[0] = 7;  // <- no_fence_in_writer: race?
        if (fixed) __threadfence();
        atomicExch(const_cast<int*>(flag), 1);
        return;
    }
    while (*flag == 0) {
    }
    data[1] = data[0];  // <- no_fence_in_writer: race?
}
CASE(no_fence_in_writer) { LAUNCH(no_fence_in_writer, 2, 1, Buffer<int>(2).data, Buffer<int>(1).data); }

template <bool fixed>
__global__ void release_of_other_flag(int* data, int* flags) {
    if (blockIdx.x == 0) {
        data[0] = 7;  // <- release_of_other_flag: race
        asm volatile("st.release.gpu.b32 [%0], 1;" ::"l"(&flags[0]) : "memory");
        asm volatile("st.relaxed.gpu.b32 [%0], 1;" ::"l"(&flags[1]) : "memory");
        return;
    }
    for (int ready = 0; ready == 0;) asm volatile("ld.acquire.gpu.b32 %0, [%1];" : "=r"(ready) : "l"(&flags[fixed ? 0 : 1]) : "memory");
    data[1] = data[0];  // <- release_of_other_flag: race
}
CASE(release_of_other_flag) { LAUNCH(release_of_other_flag, 2, 1, Buffer<int>(2).data, Buffer<int>(2).data); }

// Only the counter's value shows which block is the last.
template <bool fixed>
__global__ void counter_reset(unsigned* counter) {
    __shared__ bool is_last;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0 && fixed) is_last = atomicAdd(counter, 1) == gridDim.x - 1;
    if (threadIdx.x == 0 && !fixed) {
        atomicAdd(counter, 1);  // <- counter_reset: race
        is_last = blockIdx.x == gridDim.x - 1;
    }
    __syncthreads();
    if (is_last && threadIdx.x == 40) *counter = 0;  // <- counter_reset: race
}
CASE(counter_reset) { LAUNCH(counter_reset, 5, 64, Buffer<unsigned>(1).data); }

__device__ __noinline__ int nest(const int* data, int depth) {
    int kept[8];
    for (int i = 0; i < 8; ++i) kept[i] = data[i];
    return depth == 0 ? 0 : kept[nest(data, depth - 1) % 8];  // <- small_stack: out-of-bounds
}
__global__ void small_stack(int* data, int depth) { data[8] = nest(data, depth); }
CASE(small_stack) {
    if (fixed) cudaDeviceSetLimit(cudaLimitStackSize, 8192);
    small_stack<<<1, 1>>>(Buffer<int>(9).data, 50);
}

__device__ __noinline__ void point_at(int& value, int** pointer) { *pointer = &value; }
__device__ __noinline__ void point_at_own(int** pointer) {
    int own = 5;
    point_at(own, pointer);
}
template <bool fixed>
__global__ void dead_variable(int* data) {
    int alive = 5;
    int* pointer = nullptr;
    fixed ? point_at(alive, &pointer) : point_at_own(&pointer);
    *data = *pointer;  // <- dead_variable: invalid-pointer
}
CASE(dead_variable) { LAUNCH(dead_variable, 1, 1, Buffer<int>(1).data); }

template <bool fixed>
__global__ void product_overflows(int* data, int length, int parts) {
    const int part = static_cast<int>(threadIdx.x);
    data[fixed ? 1LL * part * length / parts : part * length / parts] = 1;  // <- product_overflows: out-of-bounds
}
CASE(product_overflows) { LAUNCH(product_overflows, 1, 1024, Buffer<int>(3'000'000, false).data, 3'000'000, 1024); }

struct Animal {
    __host__ __device__ virtual int legs() const { return 4; }
};
__global__ void construct(Animal* place) { new (place) Animal; }
__global__ void copied_object(const Animal* animal, int* legs) { *legs = animal->legs(); }  // <- copied_object: invalid-pointer
CASE(copied_object) {
    const Buffer<Animal> animal(1);
    const Animal on_host;
    cudaMemcpy(animal.data, &on_host, sizeof on_host, cudaMemcpyHostToDevice);
    if (fixed) construct<<<1, 1>>>(animal.data);
    copied_object<<<1, 1>>>(animal.data, Buffer<int>(1).data);
}

__global__ void add_one(int* data) { data[1] = data[0] + 1; }              // <- part_of_a_word: uninitialized
__global__ void count(unsigned long long* total) { atomicAdd(total, 1); }  // <- part_of_a_counter: uninitialized
CASE(part_of_a_word) {
    const Buffer<int> data(2, false);
    cudaMemset(data.data, 0, fixed ? sizeof(int) : 2);
    add_one<<<1, 1>>>(data.data);
}
CASE(part_of_a_counter) {
    const Buffer<unsigned long long> total(1, false);
    cudaMemset(total.data, 0, fixed ? sizeof(unsigned long long) : sizeof(int));
    count<<<1, 1>>>(total.data);
}

// Together, the warps take several times the test's hang budget.
__global__ void long_loop(unsigned* data, unsigned rounds) {
    unsigned value = threadIdx.x;
    for (unsigned round = 0; round < rounds; ++round) value = value * value + round;
    __syncthreads();
    data[threadIdx.x] = value;
}
CASE(long_loop) { long_loop<<<1, 512>>>(Buffer<unsigned>(512).data, fixed ? 1 : 600'000); }  // <- long_loop: none

// The fence keeps the plain load inside the loop.
template <bool fixed>
__global__ void waits_with_plain_loads(int* flag) {
    if (threadIdx.x == 32) atomicExch(flag, 1);                         // <- waits_with_plain_loads: race
    while ((fixed ? atomicAdd(flag, 0) : *flag) == 0) __threadfence();  // <- waits_with_plain_loads: race
}
CASE(waits_with_plain_loads) { LAUNCH(waits_with_plain_loads, 1, 64, Buffer<int>(1).data); }

// The optimiser moves the shared load out of the loop, to the barrier.
__global__ void moved_load(float* data, int rounds) {
    __shared__ float scale[32];
    scale[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    float sum = 0;
    for (int round = 0; round < rounds; ++round) {
        sum += scale[31 - threadIdx.x] * data[round];
    }
    data[32 + blockIdx.x * 32 + threadIdx.x] = sum;
}
CASE(moved_load) { moved_load<<<1000, 32>>>(Buffer<float>(32032).data, fixed ? 1 : 9); }

// Prints the most memory that it has used, in KiB.
__global__ void spread(char* data, size_t distance) { data[distance * (blockIdx.x * blockDim.x + threadIdx.x)] = 1; }
CASE(sparse_stores) {
    const size_t bytes = size_t{3} << 30;
    spread<<<1, 32>>>(Buffer<char>(bytes, false).data, fixed ? 1 : bytes / 32);
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::printf("%ld\n", usage.ru_maxrss);
}
