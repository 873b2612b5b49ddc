// 64-bit and 128-bit shared accesses. Every store is contiguous; the loads differ.
#include <cstdio>
#include <cstdlib>
#include <cstring>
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
const int B = 128;

extern "C" __global__ void shared_double_stride_2(const double* in, double* out) {
    __shared__ double s[B];
    int t = threadIdx.x, base = blockIdx.x * B;
    s[t] = in[base + t];
    __syncthreads();
    out[base + t] = s[2 * t % B];
}
extern "C" __global__ void shared_double_pairs(const double* in, double* out) {
    __shared__ double s[B];
    int t = threadIdx.x, base = blockIdx.x * B;
    s[t] = in[base + t];
    __syncthreads();
    out[base + t] = s[t / 2];
}
extern "C" __global__ void shared_float4_stride_2(const float4* in, float4* out) {
    __shared__ float4 s[B];
    int t = threadIdx.x, base = blockIdx.x * B;
    s[t] = in[base + t];
    __syncthreads();
    out[base + t] = s[2 * t % B];
}
extern "C" __global__ void shared_float4_broadcast(const float4* in, float4* out) {
    __shared__ float4 s[B];
    int t = threadIdx.x, base = blockIdx.x * B;
    s[t] = in[base + t];
    __syncthreads();
    out[base + t] = s[t / 32];
}

template <class T, class F>
int mismatches(const std::vector<T>& h, const T* out, F source) {
    auto got = download(out, h.size());
    int bad = 0;
    for (int i = 0; i < (int)h.size(); i++)
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a copy keeps every bit.
        bad += memcmp(&got[i], &h[i / B * B + source(i % B)], sizeof(T)) != 0;
    return bad;
}

int main() {
    const int n = 4 * B;
    std::vector<double> h8(n);
    std::vector<float4> h16(n);
    for (int i = 0; i < n; i++) {
        h8[i] = i + 0.5;
        h16[i] = make_float4(i, -i, 2 * i, 1);
    }
    double *in8 = upload(h8), *out8 = upload(std::vector<double>(n));
    float4 *in16 = upload(h16), *out16 = upload(std::vector<float4>(n));
    shared_double_stride_2<<<n / B, B>>>(in8, out8);
    int bad = mismatches(h8, out8, [](int t) { return 2 * t % B; });
    shared_double_pairs<<<n / B, B>>>(in8, out8);
    bad += mismatches(h8, out8, [](int t) { return t / 2; });
    shared_float4_stride_2<<<n / B, B>>>(in16, out16);
    bad += mismatches(h16, out16, [](int t) { return 2 * t % B; });
    shared_float4_broadcast<<<n / B, B>>>(in16, out16);
    bad += mismatches(h16, out16, [](int t) { return t / 32; });
    CHECK(cudaFree(in8));
    CHECK(cudaFree(out8));
    CHECK(cudaFree(in16));
    CHECK(cudaFree(out16));
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
