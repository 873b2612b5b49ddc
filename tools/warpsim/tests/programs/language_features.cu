// Things that other courses' samples use: the heap, virtual calls, switch tables, libcu++ atomics,
// tiles wider than a warp, a __grid_constant__ argument, and wmma in other shapes and layouts.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <mma.h>

#include <cstdio>
#include <cuda/atomic>

namespace cg = cooperative_groups;

__managed__ int results[8];

struct Shape {
    __device__ virtual int area() const = 0;
    __device__ virtual ~Shape() {}
};

struct Square : Shape {
    int side;
    __device__ explicit Square(int length) : side(length) {}
    __device__ int area() const override { return side * side; }
};

struct Line : Shape {
    __device__ int area() const override { return 1; }
};

__global__ void shapes() {
    Shape* shape = threadIdx.x % 3 == 0 ? static_cast<Shape*>(new Line) : new Square(threadIdx.x);
    atomicAdd(&results[0], shape->area());
    delete shape;
}

struct Table {
    short values[40];
};

__device__ __noinline__ int look_up(const Table& table, int index) { return table.values[index]; }

__global__ void arguments(const __grid_constant__ Table constant, Table copied) {
    copied.values[threadIdx.x] += 1;
    int value = look_up(constant, threadIdx.x) + look_up(copied, 39 - threadIdx.x);
    switch (threadIdx.x % 7) {
    case 0: value += __popc(value); break;
    case 1: value *= 3; break;
    case 2: value -= __dp4a(value, 0x0105, 1); break;
    case 3: value = __sad(value, 9, 2); break;
    case 4: value ^= __byte_perm(value, 77, 0x4410); break;
    case 5: value = __float2int_rd(sqrtf(value) * 5); break;
    default: value = static_cast<int>(100 * sin(1e9 * value));
    }
    atomicAdd(&results[1], value);
}

__device__ int message;
__device__ int ready;

__global__ void hand_over() {
    cuda::atomic_ref<int, cuda::thread_scope_device> flag(ready);
    if (blockIdx.x == 1) {
        message = 42;
        flag.store(1, cuda::memory_order_release);
    } else {
        while (flag.load(cuda::memory_order_acquire) == 0) {
        }
        results[2] = message;
    }
}

__global__ void groups() {
    const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    const int sum = cg::reduce(tile, static_cast<int>(threadIdx.x), cg::plus<int>());
    if (threadIdx.x == 70) results[3] = sum;
    if (threadIdx.x % 5 == 0) {
        const auto together = cg::coalesced_threads();
        const int count = cg::reduce(together, 1, cg::plus<int>());
        if (together.thread_rank() == 0) atomicAdd(&results[4], count);
    }
}

template <class In, class Out, int m, int n>
__global__ void product(int slot) {
    using namespace nvcuda::wmma;
    __shared__ __align__(32) In a[32 * 16], b[32 * 16];
    __shared__ __align__(32) Out c[256];
    for (int i = threadIdx.x; i < 32 * 16; i += 32) {
        a[i] = static_cast<In>(i % 5 - 2);
        b[i] = static_cast<In>(i % 7 - 3);
    }
    __syncthreads();
    fragment<matrix_a, m, n, 16, In, col_major> left;
    fragment<matrix_b, m, n, 16, In, row_major> right;
    fragment<accumulator, m, n, 16, Out> sum;
    fill_fragment(sum, static_cast<Out>(1));
    load_matrix_sync(left, a, m);
    load_matrix_sync(right, b, n);
    mma_sync(sum, left, right, sum);
    store_matrix_sync(c, sum, m, mem_col_major);
    __syncthreads();
    for (int i = threadIdx.x; i < 256; i += 32)
        atomicAdd(&results[slot], static_cast<int>(c[i]) * i);
}

int main() {
    Table table;
    for (short i = 0; i < 40; ++i) table.values[i] = i * i;
    shapes<<<2, 40>>>();
    arguments<<<1, 40>>>(table, table);
    hand_over<<<2, 1>>>();
    groups<<<1, 128>>>();
    product<half, half, 32, 8><<<1, 32>>>(5);
    product<half, float, 8, 32><<<1, 32>>>(6);
    product<signed char, int, 16, 16><<<1, 32>>>(7);
    std::puts(cudaGetErrorName(cudaDeviceSynchronize()));
    for (const int result : results) std::printf("%d\n", result);
    return 0;
}
