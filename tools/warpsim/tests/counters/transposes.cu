// Four transposes of a 128 x 128 matrix, one element per thread in 32 x 32 blocks.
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
const int N = 128, T = 32;

extern "C" __global__ void transpose_naive(const float* in, float* out) {
    int x = blockIdx.x * T + threadIdx.x, y = blockIdx.y * T + threadIdx.y;
    out[x * N + y] = in[y * N + x];
}
extern "C" __global__ void transpose_tiled(const float* in, float* out) {
    __shared__ float tile[T][T];
    int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * T, top = blockIdx.y * T;
    tile[y][x] = in[(top + y) * N + left + x];
    __syncthreads();
    out[(left + y) * N + top + x] = tile[x][y];
}
extern "C" __global__ void transpose_padded(const float* in, float* out) {
    __shared__ float tile[T][T + 1];
    int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * T, top = blockIdx.y * T;
    tile[y][x] = in[(top + y) * N + left + x];
    __syncthreads();
    out[(left + y) * N + top + x] = tile[x][y];
}
extern "C" __global__ void transpose_swizzled(const float* in, float* out) {
    __shared__ float tile[T][T];
    int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * T, top = blockIdx.y * T;
    tile[y][x ^ y] = in[(top + y) * N + left + x];
    __syncthreads();
    out[(left + y) * N + top + x] = tile[x][y ^ x];
}

int main() {
    std::vector<float> h(N * N), blank(N * N, -1);
    for (int i = 0; i < N * N; i++) h[i] = i;
    float *in = upload(h), *out[4];
    for (float*& o : out) o = upload(blank);
    dim3 grid(N / T, N / T), block(T, T);
    transpose_naive<<<grid, block>>>(in, out[0]);
    transpose_tiled<<<grid, block>>>(in, out[1]);
    transpose_padded<<<grid, block>>>(in, out[2]);
    transpose_swizzled<<<grid, block>>>(in, out[3]);
    int bad = 0;
    for (float* o : out) {
        auto got = download(o, N * N);
        for (int i = 0; i < N * N; i++) bad += got[i] != h[i % N * N + i / N];
        CHECK(cudaFree(o));
    }
    CHECK(cudaFree(in));
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
