// Contiguous copies of 1, 2, 8 and 16 bytes per thread.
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

extern "C" __global__ void copy_char(const char* in, char* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i];
}
extern "C" __global__ void copy_short(const short* in, short* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i];
}
extern "C" __global__ void copy_double(const double* in, double* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i];
}
extern "C" __global__ void copy_float4(const float4* in, float4* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i];
}

int main() {
    const int n = 2048;
    std::vector<char> h(16 * n);
    for (int i = 0; i < 16 * n; i++) h[i] = 1 + i % 61;
    char *in = upload(h), *out = upload(std::vector<char>(16 * n, 0));
    int bad = 0;
    auto verify = [&](int width) {
        bad += memcmp(download(out, width * n).data(), h.data(), width * n) != 0;
    };
    copy_char<<<n / 256, 256>>>(in, out);
    verify(1);
    copy_short<<<n / 256, 256>>>((const short*)in, (short*)out);
    verify(2);
    copy_double<<<n / 256, 256>>>((const double*)in, (double*)out);
    verify(8);
    copy_float4<<<n / 256, 256>>>((const float4*)in, (float4*)out);
    verify(16);
    CHECK(cudaFree(in));
    CHECK(cudaFree(out));
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
