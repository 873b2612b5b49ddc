// The softmax of each row. The inputs are small, so no maximum is subtracted.
#include "../timing.cuh"

constexpr int rows = size_or_small(16384, 64);
constexpr int columns = size_or_small(1024, 64);

template <typename Real>
__device__ void softmax_in_warp(const float* input, float* output, int row) {
    const int first = row * columns + global_thread() % 32;
    const int end = (row + 1) * columns;
    Real sum = 0;
    for (int i = first; i < end; i += 32) sum += std::exp(Real{input[i]});
    sum = warp_sum(sum);
    for (int i = first; i < end; i += 32) {
        output[i] = static_cast<float>(std::exp(Real{input[i]}) / sum);
    }
}

__global__ void thread_per_row(const float* input, float* output) {
    const int first = global_thread() * columns;
    float sum = 0;
    for (int i = first; i < first + columns; ++i) sum += expf(input[i]);
    for (int i = first; i < first + columns; ++i) output[i] = expf(input[i]) / sum;
}

__global__ void warp_per_row(const float* input, float* output) {
    softmax_in_warp<float>(input, output, global_thread() / 32);
}

__global__ void double_precision(const float* input, float* output) {
    softmax_in_warp<double>(input, output, global_thread() / 32);
}

__global__ void sixteen_blocks(const float* input, float* output) {
    for (int row = global_thread() / 32; row < rows; row += 16 * 8) {
        softmax_in_warp<float>(input, output, row);
    }
}

int main() {
    const Array<float> input(rows * columns, [](int i) { return 4 * random_fraction(i); });
    Array<float> output(rows * columns);
    const auto expected = [&](int at) {
        double sum = 0;
        const int first = at - at % columns;
        for (int i = first; i < first + columns; ++i) sum += std::exp(input[i]);
        return std::exp(input[at]) / sum;
    };

    thread_per_row<<<rows / 64, 64>>>(input.device(), output.device());
    check("thread_per_row", output, expected);
    warp_per_row<<<rows / 4, 128>>>(input.device(), output.device());
    check("warp_per_row", output, expected);
    double_precision<<<rows / 4, 128>>>(input.device(), output.device());
    check("double_precision", output, expected);
    sixteen_blocks<<<16, 256>>>(input.device(), output.device());
    check("sixteen_blocks", output, expected);
}
