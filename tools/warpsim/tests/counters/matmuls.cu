// 64 x 64 products in 16 x 16 blocks. The entries are small integers, so every sum is exact.
#include <cstdio>
#include <cstdlib>
#include <vector>
#define CHECK(call)                                                  \
    do {                                                             \
        cudaError_t e_ = (call);                                     \
        if (e_ != cudaSuccess) {                                     \
            printf("line %d: %s\n", __LINE__, cudaGetErrorName(e_)); \
            exit(1);                                                 \
        }                                                            \
    } while (0)

template <class T>
T* upload(const std::vector<T>& h) {
    T* d;
    CHECK(cudaMalloc(&d, h.size() * sizeof(T)));
    CHECK(cudaMemcpy(d, h.data(), h.size() * sizeof(T), cudaMemcpyHostToDevice));
    return d;
}
template <class T>
std::vector<T> download(const T* d, size_t n) {
    CHECK(cudaGetLastError());
    std::vector<T> h(n);
    CHECK(cudaMemcpy(h.data(), d, n * sizeof(T), cudaMemcpyDeviceToHost));
    return h;
}
const int N = 64, T = 16;

extern "C" __global__ void matmul_naive(const float* a, const float* b, float* c, int n) {
    int col = blockIdx.x * T + threadIdx.x, row = blockIdx.y * T + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + col];
    c[row * n + col] = sum;
}
extern "C" __global__ void matmul_x_is_row(const float* a, const float* b, float* c, int n) {
    int row = blockIdx.x * T + threadIdx.x, col = blockIdx.y * T + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + col];
    c[row * n + col] = sum;
}
// The inner loop is unrolled, so neighbouring loads from "left" may be merged into wider ones.
extern "C" __global__ void matmul_tiled(const float* a, const float* b, float* c, int n) {
    __shared__ float left[T][T], right[T][T];
    int x = threadIdx.x, y = threadIdx.y, col = blockIdx.x * T + x, row = blockIdx.y * T + y;
    float sum = 0;
    for (int base = 0; base < n; base += T) {
        left[y][x] = a[row * n + base + x];
        right[y][x] = b[(base + y) * n + col];
        __syncthreads();
        for (int k = 0; k < T; k++) sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    c[row * n + col] = sum;
}
// The same with the inner loop kept rolled, so each shared load stays 32 bits wide.
extern "C" __global__ void matmul_tiled_rolled(const float* a, const float* b, float* c, int n) {
    __shared__ float left[T][T], right[T][T];
    int x = threadIdx.x, y = threadIdx.y, col = blockIdx.x * T + x, row = blockIdx.y * T + y;
    float sum = 0;
    for (int base = 0; base < n; base += T) {
        left[y][x] = a[row * n + base + x];
        right[y][x] = b[(base + y) * n + col];
        __syncthreads();
#pragma unroll 1
        for (int k = 0; k < T; k++) sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    c[row * n + col] = sum;
}

int main() {
    std::vector<float> ha(N * N), hb(N * N), want(N * N);
    for (int i = 0; i < N * N; i++) {
        ha[i] = i % 7 - 3;
        hb[i] = i % 5 - 1;
    }
    for (int i = 0; i < N * N; i++)
        for (int k = 0; k < N; k++) want[i] += ha[i / N * N + k] * hb[k * N + i % N];
    float *a = upload(ha), *b = upload(hb), *c = upload(std::vector<float>(4 * N * N, 0.5f));
    dim3 grid(N / T, N / T), block(T, T);
    matmul_naive<<<grid, block>>>(a, b, c, N);
    matmul_x_is_row<<<grid, block>>>(a, b, c + N * N, N);
    matmul_tiled<<<grid, block>>>(a, b, c + 2 * N * N, N);
    matmul_tiled_rolled<<<grid, block>>>(a, b, c + 3 * N * N, N);
    int bad = 0;
    for (int k = 0; k < 4; k++) bad += download(c + k * N * N, N * N) != want;
    CHECK(cudaFree(a));
    CHECK(cudaFree(b));
    CHECK(cudaFree(c));
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
