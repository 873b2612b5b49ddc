// A 7 x 7 filter on an image that has a border of 3 pixels.
#include "../timing.cuh"

constexpr int side = size_or_small(3072, 32);
constexpr int taps = 7;
constexpr int pitch = side + taps - 1;
constexpr int tile = 16;

__constant__ float constant_filter[taps * taps];

__device__ float filter_at(const float* corner, int row_length, const float* filter) {
    float sum = 0;
    for (int dy = 0; dy < taps; ++dy) {
        for (int dx = 0; dx < taps; ++dx) {
            sum += corner[dy * row_length + dx] * filter[dy * taps + dx];
        }
    }
    return sum;
}

__global__ void filter_in_global(const float* image, const float* filter, float* output) {
    const unsigned x = global_thread();
    const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    output[y * side + x] = filter_at(&image[y * pitch + x], pitch, filter);
}

__global__ void filter_in_constant(const float* image, float* output) {
    const unsigned x = global_thread();
    const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    output[y * side + x] = filter_at(&image[y * pitch + x], pitch, constant_filter);
}

__global__ void image_in_shared(const float* image, float* output) {
    constexpr int wide = tile + taps - 1;
    __shared__ float patch[wide * wide];
    const float* corner = &image[blockIdx.y * tile * pitch + blockIdx.x * tile];
    for (unsigned i = threadIdx.y * tile + threadIdx.x; i < wide * wide; i += tile * tile) {
        patch[i] = corner[i / wide * pitch + i % wide];
    }
    __syncthreads();
    output[(blockIdx.y * tile + threadIdx.y) * side + global_thread()] =
        filter_at(&patch[threadIdx.y * wide + threadIdx.x], wide, constant_filter);
}

// The filter's size is not known to the compiler, and the sum is kept in global memory.
__global__ void sum_in_global(const float* image, const float* filter, int size, float* output) {
    const unsigned x = global_thread();
    const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    for (int dy = 0; dy < size; ++dy) {
        for (int dx = 0; dx < size; ++dx) {
            output[y * side + x] += image[(y + dy) * pitch + x + dx] * filter[dy * size + dx];
        }
    }
}

int main() {
    const Array<float> image(pitch * pitch, random_fraction);
    const Array<float> filter(taps * taps, random_fraction);
    require_success(cudaMemcpyToSymbol(constant_filter, &filter[0], sizeof constant_filter));
    Array<float> output(side * side);
    const auto expected = [&](int i) {
        double sum = 0;
        for (int k = 0; k < taps * taps; ++k) {
            sum += image[(i / side + k / taps) * pitch + i % side + k % taps] * filter[k];
        }
        return sum;
    };
    const dim3 grid(side / 32, side / 8);
    const dim3 block(32, 8);

    filter_in_global<<<grid, block>>>(image.device(), filter.device(), output.device());
    check("filter_in_global", output, expected);
    filter_in_constant<<<grid, block>>>(image.device(), output.device());
    check("filter_in_constant", output, expected);
    image_in_shared<<<dim3(side / tile, side / tile), dim3(tile, tile)>>>(image.device(),
                                                                          output.device());
    check("image_in_shared", output, expected);
    sum_in_global<<<grid, block>>>(image.device(), filter.device(), taps, output.device());
    check("sum_in_global", output, expected);
}
