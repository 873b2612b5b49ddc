// D = 2 * A * B + C on tensor cores, one warp per 16 x 16 tile. Small integer inputs keep it exact.
#include <cuda_fp16.h>
#include <mma.h>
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

using namespace nvcuda;
constexpr int M = 32, N = 48, K = 64;

__global__ void tensorProduct(const half* a, const half* bColumns, float* c) {
    int top = 16 * threadIdx.y, left = 16 * blockIdx.x;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> fa;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> fb;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> product, result;
    wmma::fill_fragment(product, 0.0f);
    for (int k = 0; k < K; k += 16) {
        wmma::load_matrix_sync(fa, a + top * K + k, K);
        wmma::load_matrix_sync(fb, bColumns + left * K + k, K);
        wmma::mma_sync(product, fa, fb, product);
    }
    wmma::load_matrix_sync(result, c + top * N + left, N, wmma::mem_row_major);
    for (int e = 0; e < result.num_elements; e++) result.x[e] += 2 * product.x[e];
    wmma::store_matrix_sync(c + top * N + left, result, N, wmma::mem_row_major);
}

int main() {
    std::vector<half> ha(M * K), hb(N * K);
    std::vector<float> hc(M * N);
    for (int i = 0; i < M * K; i++) ha[i] = __float2half(i % 7 - 2);
    for (int i = 0; i < N * K; i++) hb[i] = __float2half(i % 9 - 3);
    for (int i = 0; i < M * N; i++) hc[i] = i % 10;
    half *a = upload(ha), *b = upload(hb);
    float* c = upload(hc);
    tensorProduct<<<N / 16, dim3(32, M / 16)>>>(a, b, c);
    auto d = download(c, M * N);
    int wrong = 0, sum = 0;
    for (int i = 0; i < M * N; i++) {
        float want = hc[i];
        for (int k = 0; k < K; k++)
            want += 2 * __half2float(ha[i / N * K + k]) * __half2float(hb[i % N * K + k]);
        wrong += d[i] != want;
        sum += (int)d[i];
    }
    printf("corners %d %d %d %d\n", (int)d[0], (int)d[N - 1], (int)d[(M - 1) * N],
           (int)d[M * N - 1]);
    printf("sum %d, mismatches %d\n", sum, wrong);
    CHECK(cudaFree(a));
    CHECK(cudaFree(b));
    CHECK(cudaFree(c));
    return wrong != 0;
    return 0;
}
