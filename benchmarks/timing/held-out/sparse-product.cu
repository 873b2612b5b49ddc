// A sparse matrix times a vector. Each row has 32 entries, in random columns near the diagonal.
#include "../timing.cuh"

constexpr int rows = size_or_small(1 << 18, 256);
constexpr int per_row = 32;
constexpr int entries = rows * per_row;

struct Matrix {
    const int* row_start;
    const int* row;
    const int* column;
    const float* value;
};

__global__ void csr_thread_per_row(Matrix a, const float* x, float* y) {
    const int row = global_thread();
    float sum = 0;
    for (int i = a.row_start[row]; i < a.row_start[row + 1]; ++i)
        sum += a.value[i] * x[a.column[i]];
    y[row] = sum;
}

__global__ void csr_warp_per_row(Matrix a, const float* x, float* y) {
    const int row = global_thread() / 32;
    const int lane = global_thread() % 32;
    float sum = 0;
    for (int i = a.row_start[row] + lane; i < a.row_start[row + 1]; i += 32) {
        sum += a.value[i] * x[a.column[i]];
    }
    sum = warp_sum(sum);
    if (lane == 0) y[row] = sum;
}

__global__ void coordinate_list(Matrix a, const float* x, float* y) {
    const int i = global_thread();
    atomicAdd(&y[a.row[i]], a.value[i] * x[a.column[i]]);
}

__global__ void ellpack(const int* column, const float* value, const float* x, float* y) {
    float sum = 0;
    for (int i = global_thread(); i < entries; i += rows) sum += value[i] * x[column[i]];
    y[global_thread()] = sum;
}

int main() {
    const Array<int> row_start(rows + 1, [](int i) { return i * per_row; });
    const Array<int> row(entries, [](int i) { return i / per_row; });
    const Array<int> column(entries,
                            [&](int i) { return (row[i] + random_bits(i) % 8192) % rows; });
    const Array<float> value(entries, random_fraction);
    const auto transposed = [](int i) { return i % rows * per_row + i / rows; };
    const Array<int> ell_column(entries, [&](int i) { return column[transposed(i)]; });
    const Array<float> ell_value(entries, [&](int i) { return value[transposed(i)]; });
    const Array<float> x(rows, random_fraction);
    Array<float> y(rows);
    const Matrix a{row_start.device(), row.device(), column.device(), value.device()};
    const auto expected = [&](int at) {
        double sum = 0;
        for (int i = row_start[at]; i < row_start[at + 1]; ++i) sum += value[i] * x[column[i]];
        return sum;
    };

    csr_thread_per_row<<<rows / 128, 128>>>(a, x.device(), y.device());
    check("csr_thread_per_row", y, expected);
    csr_warp_per_row<<<rows / 8, 256>>>(a, x.device(), y.device());
    check("csr_warp_per_row", y, expected);
    coordinate_list<<<entries / 256, 256>>>(a, x.device(), y.device());
    check("coordinate_list", y, expected);
    ellpack<<<rows / 128, 128>>>(ell_column.device(), ell_value.device(), x.device(), y.device());
    check("ellpack", y, expected);
}
