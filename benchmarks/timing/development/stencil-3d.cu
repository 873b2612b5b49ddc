// One step of a 7-point or 27-point stencil, on a cube that has a border of one cell.
#include "../timing.cuh"

constexpr int side = size_or_small(256, 32);
constexpr int pitch = side + 2;
constexpr int plane = pitch * pitch;

__host__ __device__ const float* cell(const float* grid, unsigned x, unsigned y, unsigned z) {
    return &grid[(z + 1) * plane + (y + 1) * pitch + x + 1];
}

__host__ __device__ float star(const float* at) {
    return at[0] + at[-1] + at[1] + at[-pitch] + at[pitch] + at[-plane] + at[plane];
}

__host__ __device__ float box(const float* at) {
    float sum = 0;
    for (int z = -1; z <= 1; ++z) {
        for (int y = -1; y <= 1; ++y) {
            for (int x = -1; x <= 1; ++x) sum += at[z * plane + y * pitch + x];
        }
    }
    return sum;
}

__global__ void seven_points(const float* grid, float* next) {
    const unsigned x = global_thread();
    const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    next[(blockIdx.z * side + y) * side + x] = star(cell(grid, x, y, blockIdx.z));
}

__global__ void twenty_seven_points(const float* grid, float* next) {
    const unsigned x = global_thread();
    const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    next[(blockIdx.z * side + y) * side + x] = box(cell(grid, x, y, blockIdx.z));
}

__global__ void march_along_z(const float* grid, float* next) {
    const unsigned x = global_thread();
    const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    for (int z = 0; z < side; ++z) next[(z * side + y) * side + x] = star(cell(grid, x, y, z));
}

__global__ void march_along_x(const float* grid, float* next) {
    const unsigned y = global_thread();
    const unsigned z = blockIdx.y * blockDim.y + threadIdx.y;
    for (int x = 0; x < side; ++x) next[(z * side + y) * side + x] = star(cell(grid, x, y, z));
}

int main() {
    const Array<float> grid(plane * pitch, random_fraction);
    Array<float> next(side * side * side);
    const auto centre = [&](int i) {
        return cell(&grid[0], i % side, i / side % side, i / side / side);
    };
    const auto seven = [&](int i) { return star(centre(i)); };
    const dim3 block(32, 4);

    seven_points<<<dim3(side / 32, side / 4, side), block>>>(grid.device(), next.device());
    check("seven_points", next, seven);
    twenty_seven_points<<<dim3(side / 32, side / 4, side), block>>>(grid.device(), next.device());
    check("twenty_seven_points", next, [&](int i) { return box(centre(i)); });
    march_along_z<<<dim3(side / 32, side / 4), block>>>(grid.device(), next.device());
    check("march_along_z", next, seven);
    march_along_x<<<dim3(side / 32, side / 4), block>>>(grid.device(), next.device());
    check("march_along_x", next, seven);
}
