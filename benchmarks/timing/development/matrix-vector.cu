// The product of a square matrix and a vector.
#include "../timing.cuh"

constexpr int n = size_or_small(4096, 128);
constexpr int slice = 64;

__global__ void thread_per_row(const float* matrix, const float* x, float* y) {
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += matrix[global_thread() * n + k] * x[k];
    y[global_thread()] = sum;
}

__global__ void warp_per_row(const float* matrix, const float* x, float* y) {
    const int row = global_thread() / 32;
    float sum = 0;
    for (int k = global_thread() % 32; k < n; k += 32) sum += matrix[row * n + k] * x[k];
    sum = warp_sum(sum);
    if (global_thread() % 32 == 0) y[row] = sum;
}

__global__ void column_major(const float* matrix, const float* x, float* y) {
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += matrix[k * n + global_thread()] * x[k];
    y[global_thread()] = sum;
}

__global__ void column_major_in_slices(const float* matrix, const float* x, float* y) {
    float sum = 0;
    for (unsigned k = blockIdx.y * slice; k < (blockIdx.y + 1) * slice; ++k) {
        sum += matrix[k * n + global_thread()] * x[k];
    }
    atomicAdd(&y[global_thread()], sum);
}

int main() {
    const Array<float> matrix(n * n, random_fraction);
    const Array<float> x(n, random_fraction);
    Array<float> y(n);
    const auto expected = [&](int row_stride, int column_stride) {
        return [&, row_stride, column_stride](int row) {
            double sum = 0;
            for (int k = 0; k < n; ++k) sum += matrix[row * row_stride + k * column_stride] * x[k];
            return sum;
        };
    };

    thread_per_row<<<n / 128, 128>>>(matrix.device(), x.device(), y.device());
    check("thread_per_row", y, expected(n, 1));
    warp_per_row<<<n / 8, 256>>>(matrix.device(), x.device(), y.device());
    check("warp_per_row", y, expected(n, 1));
    column_major<<<n / 64, 64>>>(matrix.device(), x.device(), y.device());
    check("column_major", y, expected(1, n));
    column_major_in_slices<<<dim3(n / 128, n / slice), 128>>>(matrix.device(), x.device(),
                                                              y.device());
    check("column_major_in_slices", y, expected(1, n));
}
