// Warps with idle lanes: a guarded tail, 48-thread blocks, a two-way branch, loops of unequal
// length.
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

extern "C" __global__ void guarded_tail(const int* in, int* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = in[i] + 1;
}
extern "C" __global__ void blocks_of_48(const int* in, int* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i] + 2;
}
extern "C" __global__ void odd_even_branch(const int* in, int* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i % 2)
        out[i] = in[i] * in[i - 1];
    else
        out[i] = -in[i];
}
extern "C" __global__ void unequal_loops(const int* in, int* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
#pragma unroll 1
    for (int k = 0; k <= threadIdx.x % 32 / 8; k++) sum += in[k * n + i];
    out[i] = sum;
}

int main() {
    const int n = 1536, tail = 1445;
    std::vector<int> h(4 * n);
    for (int i = 0; i < 4 * n; i++) h[i] = i;
    int *in = upload(h), *out = upload(std::vector<int>(n, -1)), bad = 0;
    guarded_tail<<<n / 256, 256>>>(in, out, tail);
    auto got = download(out, n);
    for (int i = 0; i < n; i++) bad += got[i] != (i < tail ? i + 1 : -1);
    blocks_of_48<<<n / 48, 48>>>(in, out);
    got = download(out, n);
    for (int i = 0; i < n; i++) bad += got[i] != i + 2;
    odd_even_branch<<<n / 256, 256>>>(in, out);
    got = download(out, n);
    for (int i = 0; i < n; i++) bad += got[i] != (i % 2 ? i * (i - 1) : -i);
    unequal_loops<<<n / 256, 256>>>(in, out, n);
    got = download(out, n);
    for (int i = 0; i < n; i++) {
        int trips = i % 32 / 8 + 1;
        bad += got[i] != trips * i + n * trips * (trips - 1) / 2;
    }
    CHECK(cudaFree(in));
    CHECK(cudaFree(out));
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
