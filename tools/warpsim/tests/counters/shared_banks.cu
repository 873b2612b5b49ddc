// 32-bit shared accesses: even and odd strides, a conflicting store, and lanes that share a word.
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
const int B = 256;

extern "C" __global__ void shared_load_stride_2(const int* in, int* out) {
    __shared__ int s[B];
    int t = threadIdx.x, base = blockIdx.x * B;
    s[t] = in[base + t];
    __syncthreads();
    out[base + t] = s[2 * t % B];
}
extern "C" __global__ void shared_load_stride_3(const int* in, int* out) {
    __shared__ int s[B];
    int t = threadIdx.x, base = blockIdx.x * B;
    s[t] = in[base + t];
    __syncthreads();
    out[base + t] = s[3 * t % B];
}
extern "C" __global__ void shared_store_stride_8(const int* in, int* out) {
    __shared__ int s[B];
    int t = threadIdx.x, base = blockIdx.x * B;
    s[t % 32 * 8 + t / 32] = in[base + t];
    __syncthreads();
    out[base + t] = s[t];
}
// Each warp reads four different words of bank 0, eight lanes to a word.
extern "C" __global__ void shared_load_four_words(const int* in, int* out) {
    __shared__ int s[B];
    int t = threadIdx.x, base = blockIdx.x * B;
    s[t] = in[base + t];
    __syncthreads();
    out[base + t] = s[t % 4 * 32];
}

int main() {
    const int n = 4 * B;
    std::vector<int> h(n);
    for (int i = 0; i < n; i++) h[i] = 7 * i + 2;
    int *in = upload(h), *out = upload(std::vector<int>(n, -1)), bad = 0;
    auto verify = [&](auto source) {
        auto got = download(out, n);
        for (int i = 0; i < n; i++) bad += got[i] != h[i / B * B + source(i % B)];
    };
    shared_load_stride_2<<<n / B, B>>>(in, out);
    verify([](int t) { return 2 * t % B; });
    shared_load_stride_3<<<n / B, B>>>(in, out);
    verify([](int t) { return 3 * t % B; });
    shared_store_stride_8<<<n / B, B>>>(in, out);
    verify([](int t) { return t % 8 * 32 + t / 8; });
    shared_load_four_words<<<n / B, B>>>(in, out);
    verify([](int t) { return t % 4 * 32; });
    CHECK(cudaFree(in));
    CHECK(cudaFree(out));
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
