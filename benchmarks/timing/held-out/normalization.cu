// RMSNorm: divides each row by the root of the mean of its squares.
#include "../timing.cuh"

constexpr int rows = size_or_small(4096, 8);
constexpr int columns = size_or_small(4096, 1024);
constexpr int threads = 256;

__device__ float block_sum(float value) {
    __shared__ float of_warp[threads / 32];
    value = warp_sum(value);
    if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = value;
    __syncthreads();
    float sum = 0;
    for (const float part : of_warp) sum += part;
    return sum;
}

__global__ void read_twice(const float* input, float* output) {
    const unsigned first = blockIdx.x * columns;
    float sum = 0;
    for (unsigned i = first + threadIdx.x; i < first + columns; i += threads) {
        sum += input[i] * input[i];
    }
    const float scale = rsqrtf(block_sum(sum) / columns);
    for (unsigned i = first + threadIdx.x; i < first + columns; i += threads) {
        output[i] = input[i] * scale;
    }
}

__global__ void row_in_registers(const float4* input, float4* output) {
    constexpr int each = columns / 4 / threads;
    const unsigned first = blockIdx.x * columns / 4 + threadIdx.x;
    float4 kept[each];
    float sum = 0;
    for (int k = 0; k < each; ++k) {
        const float4 v = kept[k] = input[first + k * threads];
        sum += v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w;
    }
    const float scale = rsqrtf(block_sum(sum) / columns);
    for (int k = 0; k < each; ++k) {
        const float4 v = kept[k];
        output[first + k * threads] = {v.x * scale, v.y * scale, v.z * scale, v.w * scale};
    }
}

__global__ void one_thread_adds(const float* input, float* output) {
    __shared__ float scale;
    const unsigned first = blockIdx.x * columns;
    if (threadIdx.x == 0) {
        float sum = 0;
        for (unsigned i = first; i < first + columns; ++i) sum += input[i] * input[i];
        scale = rsqrtf(sum / columns);
    }
    __syncthreads();
    for (unsigned i = first + threadIdx.x; i < first + columns; i += threads) {
        output[i] = input[i] * scale;
    }
}

__global__ void shared_atomics(const float* input, float* output) {
    __shared__ float sum;
    const unsigned first = blockIdx.x * columns;
    if (threadIdx.x == 0) sum = 0;
    __syncthreads();
    float own = 0;
    for (unsigned i = first + threadIdx.x; i < first + columns; i += threads) {
        own += input[i] * input[i];
    }
    atomicAdd(&sum, own);
    __syncthreads();
    for (unsigned i = first + threadIdx.x; i < first + columns; i += threads) {
        output[i] = input[i] / sqrtf(sum / columns);
    }
}

int main() {
    const Array<float> input(rows * columns, random_fraction);
    Array<float> output(rows * columns);
    const auto expected = [&](int at) {
        double sum = 0;
        const int first = at - at % columns;
        for (int i = first; i < first + columns; ++i) sum += input[i] * input[i];
        return input[at] / std::sqrt(sum / columns);
    };

    read_twice<<<rows, threads>>>(input.device(), output.device());
    check("read_twice", output, expected);
    row_in_registers<<<rows, threads>>>(reinterpret_cast<float4*>(input.device()),
                                        reinterpret_cast<float4*>(output.device()));
    check("row_in_registers", output, expected);
    one_thread_adds<<<rows, threads>>>(input.device(), output.device());
    check("one_thread_adds", output, expected);
    shared_atomics<<<rows, threads>>>(input.device(), output.device());
    check("shared_atomics", output, expected);
}
