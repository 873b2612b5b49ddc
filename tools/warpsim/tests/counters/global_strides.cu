// Loads of 4-byte values 1, 2, 8 and 32 elements apart. Every store is contiguous.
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

extern "C" __global__ void load_stride_1(const float* in, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i];
}
extern "C" __global__ void load_stride_2(const float* in, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[2 * i];
}
extern "C" __global__ void load_stride_8(const float* in, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[8 * i];
}
extern "C" __global__ void load_stride_32(const float* in, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[32 * i];
}

int main() {
    const int n = 4096;
    std::vector<float> h(32 * n);
    for (int i = 0; i < 32 * n; i++) h[i] = i;
    float *in = upload(h), *out = upload(std::vector<float>(n, -1));
    int bad = 0;
    auto verify = [&](int stride) {
        auto got = download(out, n);
        for (int i = 0; i < n; i++) bad += got[i] != h[stride * i];
    };
    load_stride_1<<<n / 256, 256>>>(in, out);
    verify(1);
    load_stride_2<<<n / 256, 256>>>(in, out);
    verify(2);
    load_stride_8<<<n / 256, 256>>>(in, out);
    verify(8);
    load_stride_32<<<n / 256, 256>>>(in, out);
    verify(32);
    CHECK(cudaFree(in));
    CHECK(cudaFree(out));
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
