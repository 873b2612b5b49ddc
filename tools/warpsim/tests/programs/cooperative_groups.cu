// Tiles with reduce and scan, then a cooperative launch that synchronises the whole grid between
// steps.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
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

namespace cg = cooperative_groups;

__global__ void tiles(const int* in, int* out) {
    cg::thread_block block = cg::this_thread_block();
    auto warp = cg::tiled_partition<32>(block);
    auto eight = cg::tiled_partition<8>(warp);
    int t = block.thread_rank(), v = in[t];
    out[t] = cg::reduce(warp, v, cg::plus<int>());
    out[128 + t] = (int)cg::reduce(eight, (float)v, cg::greater<float>());
    out[256 + t] = cg::inclusive_scan(eight, v);
    auto sameParity = cg::binary_partition(warp, v % 2 == 1);
    out[384 + t] = 100 * sameParity.size() + sameParity.thread_rank();
    block.sync();
    out[512 + t] = eight.shfl(out[127 - t], 0) + warp.meta_group_rank();
}

__global__ void spread(int* a, int* b, int steps) {
    cg::grid_group grid = cg::this_grid();
    int i = grid.thread_rank(), n = grid.size();
    for (int s = 0; s < steps; s++) {
        b[i] = (a[i] + 2 * a[(i + 77) % n]) % 1009;
        grid.sync();
        int* old = a;
        a = b;
        b = old;
    }
}

int main() {
    std::vector<int> h(256);
    for (int i = 0; i < 256; i++) h[i] = i * i % 59;
    int *a = upload(h), *b = upload(h), *out = upload(std::vector<int>(640));
    tiles<<<1, 128>>>(a, out);
    auto r = download(out, 640);
    for (int t : {5, 70, 127})
        printf("thread %d: sum %d, max %d, scan %d, partition %d, mirror %d\n", t, r[t], r[128 + t],
               r[256 + t], r[384 + t], r[512 + t]);

    int supported, perSm, steps = 6;
    CHECK(cudaDeviceGetAttribute(&supported, cudaDevAttrCooperativeLaunch, 0));
    CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&perSm, spread, 64, 0));
    if (!supported || perSm < 1) {
        puts("no cooperative launch");
        return 1;
    }
    void* args[] = {&a, &b, &steps};
    CHECK(cudaLaunchCooperativeKernel((void*)spread, dim3(4), dim3(64), args));
    r = download(a, 256);
    int sum = 0;
    for (int v : r) sum += v;
    printf("after %d steps: first %d, last %d, sum %d\n", steps, r[0], r[255], sum);
    CHECK(cudaFree(a));
    CHECK(cudaFree(b));
    CHECK(cudaFree(out));
    return 0;
}
