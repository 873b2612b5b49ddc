// The product of two half-precision matrices. The second is stored by columns.
#include <cuda_fp16.h>
#include <mma.h>

#include "../timing.cuh"

namespace wmma = nvcuda::wmma;

constexpr int n = size_or_small(2048, 64);

using Left = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using Right = wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major>;
using Sum = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

// A warp's square of the product, which has `Tiles` x `Tiles` tiles of 16 x 16.
template <int Tiles>
struct Square {
    Sum sums[Tiles][Tiles];

    __device__ Square() {
        for (auto& row : sums) {
            for (Sum& sum : row) wmma::fill_fragment(sum, 0);
        }
    }

    __device__ void add(const half* a, const half* b, int pitch, int depth) {
        for (int k = 0; k < depth; k += 16) {
            Left left[Tiles];
            Right right[Tiles];
            for (int i = 0; i < Tiles; ++i) {
                wmma::load_matrix_sync(left[i], &a[16 * i * pitch + k], pitch);
                wmma::load_matrix_sync(right[i], &b[16 * i * pitch + k], pitch);
            }
            for (int i = 0; i < Tiles; ++i) {
                for (int j = 0; j < Tiles; ++j) {
                    wmma::mma_sync(sums[i][j], left[i], right[j], sums[i][j]);
                }
            }
        }
    }

    __device__ void store(float* c) const {
        for (int i = 0; i < Tiles; ++i) {
            for (int j = 0; j < Tiles; ++j) {
                wmma::store_matrix_sync(&c[16 * (i * n + j)], sums[i][j], n, wmma::mem_row_major);
            }
        }
    }
};

// A block has 2 x 2 warps.
template <int Tiles>
__device__ void multiply_from_global(const half* a, const half* b, float* c) {
    const unsigned row = (2 * blockIdx.y + threadIdx.x / 64) * 16 * Tiles;
    const unsigned column = (2 * blockIdx.x + threadIdx.x / 32 % 2) * 16 * Tiles;
    Square<Tiles> square;
    square.add(&a[row * n], &b[column * n], n, n);
    square.store(&c[row * n + column]);
}

template <int Pitch>
__device__ void multiply_from_shared(const half* a, const half* b, float* c) {
    __shared__ __align__(32) half left[64 * Pitch];
    __shared__ __align__(32) half right[64 * Pitch];
    const unsigned row = threadIdx.x / 64 * 32;
    const unsigned column = threadIdx.x / 32 % 2 * 32;
    Square<2> square;
    for (int k = 0; k < n; k += 64) {
        for (unsigned i = 8 * threadIdx.x; i < 64 * 64; i += 8 * 128) {
            const unsigned from = i / 64 * n + k + i % 64;
            const unsigned to = i / 64 * Pitch + i % 64;
            reinterpret_cast<int4&>(left[to]) =
                reinterpret_cast<const int4&>(a[blockIdx.y * 64 * n + from]);
            reinterpret_cast<int4&>(right[to]) =
                reinterpret_cast<const int4&>(b[blockIdx.x * 64 * n + from]);
        }
        __syncthreads();
        square.add(&left[row * Pitch], &right[column * Pitch], Pitch, 64);
        __syncthreads();
    }
    square.store(&c[(blockIdx.y * 64 + row) * n + blockIdx.x * 64 + column]);
}

__global__ void one_tile_per_warp(const half* a, const half* b, float* c) {
    multiply_from_global<1>(a, b, c);
}

__global__ void four_tiles_per_warp(const half* a, const half* b, float* c) {
    multiply_from_global<2>(a, b, c);
}

__global__ void shared_tiles(const half* a, const half* b, float* c) {
    multiply_from_shared<64>(a, b, c);
}

__global__ void padded_shared_tiles(const half* a, const half* b, float* c) {
    multiply_from_shared<72>(a, b, c);
}

int main() {
    const Array<half> a(n * n, random_fraction);
    const Array<half> b(n * n, [](int i) { return random_fraction(-2 - i); });
    Array<float> c(n * n);
    const auto expected = [&](int at) {
        double sum = 0;
        for (int k = 0; k < n; ++k) {
            sum += __half2float(a[at / n * n + k]) * __half2float(b[at % n * n + k]);
        }
        return sum;
    };
    const dim3 grid(n / 64, n / 64);

    one_tile_per_warp<<<dim3(n / 32, n / 32), 128>>>(a.device(), b.device(), c.device());
    check("one_tile_per_warp", c, expected, 1e-3);
    four_tiles_per_warp<<<grid, 128>>>(a.device(), b.device(), c.device());
    check("four_tiles_per_warp", c, expected, 1e-3);
    shared_tiles<<<grid, 128>>>(a.device(), b.device(), c.device());
    check("shared_tiles", c, expected, 1e-3);
    padded_shared_tiles<<<grid, 128>>>(a.device(), b.device(), c.device());
    check("padded_shared_tiles", c, expected, 1e-3);
}
