// half, half2 and bfloat16 arithmetic, including rounding and overflow.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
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

__global__ void axpyPairs(const __half2* x, __half2* y, float a) {
    int i = threadIdx.x;
    y[i] = __hfma2(__float2half2_rn(a), x[i], y[i]);
}

__global__ void scalars(const __half* x, float* out) {
    int i = threadIdx.x;
    __half v = x[i], one = __float2half(1.0f);
    __half square = __hmul_rn(v, v);
    out[i] = __half2float(v > one ? __hsub(square, one) : __hneg(__hadd(v, one)));
    out[64 + i] =
        __hisinf(__hmul(square, __int2half_rn(3000))) ? -1.0f : __half2int_rz(__hmax(square, one));
    __nv_bfloat16 b = __float2bfloat16(__half2float(v));
    out[128 + i] = __bfloat162float(__hfma(b, b, b));
}

int main() {
    std::vector<__half> hx(64), hy(64);
    for (int i = 0; i < 64; i++) {
        hx[i] = __float2half((i + 1) / 10.0f);
        hy[i] = __float2half(100.0f - i);
    }
    __half *x = upload(hx), *y = upload(hy);
    float* out = upload(std::vector<float>(192));
    axpyPairs<<<1, 32>>>((const __half2*)x, (__half2*)y, 1.5f);
    scalars<<<1, 64>>>(x, out);
    hy = download(y, 64);
    auto r = download(out, 192);
    for (int i : {0, 9, 22, 41, 63})
        printf("%2d: axpy %.4g, half %.4g, integer %d, bfloat16 %.4g\n", i, __half2float(hy[i]),
               r[i], (int)r[64 + i], r[128 + i]);
    CHECK(cudaFree(x));
    CHECK(cudaFree(y));
    CHECK(cudaFree(out));
    return 0;
}
