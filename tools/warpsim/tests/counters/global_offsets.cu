// Contiguous accesses that start off a sector boundary, off a 128-byte line, or run backwards.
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

extern "C" __global__ void load_offset_1(const int* in, int* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i + 1];
}
extern "C" __global__ void load_offset_8(const int* in, int* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i + 8];
}
extern "C" __global__ void store_offset_3(const int* in, int* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i + 3] = in[i];
}
extern "C" __global__ void load_backwards(const int* in, int* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[n - 1 - i];
}

int main() {
    const int n = 4096;
    std::vector<int> h(n + 8);
    for (int i = 0; i < n + 8; i++) h[i] = i;
    int *in = upload(h), *out = upload(std::vector<int>(n + 8, -1)), bad = 0;
    auto verify = [&](int start, int first, int step) {
        auto got = download(out + start, n);
        for (int i = 0; i < n; i++) bad += got[i] != first + step * i;
    };
    load_offset_1<<<n / 128, 128>>>(in, out);
    verify(0, 1, 1);
    load_offset_8<<<n / 128, 128>>>(in, out);
    verify(0, 8, 1);
    store_offset_3<<<n / 128, 128>>>(in, out);
    verify(3, 0, 1);
    load_backwards<<<n / 128, 128>>>(in, out, n);
    verify(0, n - 1, -1);
    CHECK(cudaFree(in));
    CHECK(cudaFree(out));
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
