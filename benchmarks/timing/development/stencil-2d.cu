// One step of a 5-point stencil, on a grid that has a border of one cell.
#include "../timing.cuh"

constexpr int side = size_or_small(4096, 32);
constexpr int pitch = side + 2;
constexpr int strip = 16;

template <typename Real>
__host__ __device__ Real smooth(const Real* grid, unsigned x, unsigned y) {
    const Real* centre = &grid[(y + 1) * pitch + x + 1];
    return Real{0.2F} * (centre[0] + centre[-1] + centre[1] + centre[-pitch] + centre[pitch]);
}

__global__ void lanes_along_x(const float* grid, float* next) {
    const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    next[y * side + global_thread()] = smooth(grid, global_thread(), y);
}

__global__ void lanes_along_y(const float* grid, float* next) {
    const unsigned x = blockIdx.y * blockDim.y + threadIdx.y;
    next[global_thread() * side + x] = smooth(grid, x, global_thread());
}

__global__ void doubles_in_small_blocks(const double* grid, double* next) {
    const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    next[y * side + global_thread()] = smooth(grid, global_thread(), y);
}

__global__ void strips(const float* __restrict__ grid, float* __restrict__ next) {
    for (int row = 0; row < strip; ++row) {
        const unsigned y = blockIdx.y * strip + row;
        next[y * side + global_thread()] = smooth(grid, global_thread(), y);
    }
}

int main() {
    const Array<float> grid(pitch * pitch, random_fraction);
    const Array<double> double_grid(pitch * pitch, random_fraction);
    Array<float> next(side * side);
    Array<double> double_next(side * side);
    const auto expected = [&](int i) { return smooth(&double_grid[0], i % side, i / side); };
    constexpr int width = size_or_small(128, 32);

    lanes_along_x<<<dim3(side / 32, side / 8), dim3(32, 8)>>>(grid.device(), next.device());
    check("lanes_along_x", next, expected);
    lanes_along_y<<<dim3(side / 32, side / 8), dim3(32, 8)>>>(grid.device(), next.device());
    check("lanes_along_y", next, expected);
    doubles_in_small_blocks<<<dim3(side / 8, side / 8), dim3(8, 8)>>>(double_grid.device(),
                                                                      double_next.device());
    check("doubles_in_small_blocks", double_next, expected);
    strips<<<dim3(side / width, side / strip), width>>>(grid.device(), next.device());
    check("strips", next, expected);
}
