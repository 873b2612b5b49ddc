// CUB's block-wide reduce, scan and sort, then its device-wide reduce, scan and sort.
#include <cstdio>
#include <cstdlib>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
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

constexpr int THREADS = 64, ITEMS = 4, TILE = THREADS * ITEMS;

__global__ void blockWide(const int* in, int* sorted, int* prefix, int* sum) {
    using Reduce = cub::BlockReduce<int, THREADS>;
    using Scan = cub::BlockScan<int, THREADS>;
    using Sort = cub::BlockRadixSort<int, THREADS, ITEMS>;
    __shared__ union {
        Reduce::TempStorage reduce;
        Scan::TempStorage scan;
        Sort::TempStorage sort;
    } temp;
    int items[ITEMS], before[ITEMS], first = threadIdx.x * ITEMS;
    for (int k = 0; k < ITEMS; k++) items[k] = in[first + k];
    int all = Reduce(temp.reduce).Sum(items);
    if (threadIdx.x == 0) *sum = all;
    __syncthreads();
    Scan(temp.scan).ExclusiveSum(items, before);
    __syncthreads();
    Sort(temp.sort).Sort(items);
    for (int k = 0; k < ITEMS; k++) {
        sorted[first + k] = items[k];
        prefix[first + k] = before[k];
    }
}

// A device-wide call is made twice: first to learn how much scratch memory it needs.
template <class Call>
void withScratch(Call call) {
    void* scratch = nullptr;
    size_t bytes = 0;
    CHECK(call(scratch, bytes));
    CHECK(cudaMalloc(&scratch, bytes));
    CHECK(call(scratch, bytes));
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(scratch));
}

int main() {
    const int n = 20000;
    std::vector<int> h(n);
    for (int i = 0; i < n; i++) h[i] = i * 7919 % 10007 - 4000;
    int *in = upload(h), *sorted = upload(h), *prefix = upload(h),
        *sum = upload(std::vector<int>(1));
    auto show = [&](const char* scope, int count) {
        auto s = download(sorted, count), p = download(prefix, count);
        printf("%s: sum %d, prefix %d %d, sorted %d %d %d\n", scope, download(sum, 1)[0],
               p[count / 2], p[count - 1], s[0], s[count / 2], s[count - 1]);
    };
    blockWide<<<1, THREADS>>>(in, sorted, prefix, sum);
    show("block", TILE);
    withScratch(
        [&](void* p, size_t& bytes) { return cub::DeviceReduce::Sum(p, bytes, in, sum, n); });
    withScratch([&](void* p, size_t& bytes) {
        return cub::DeviceScan::ExclusiveSum(p, bytes, in, prefix, n);
    });
    withScratch([&](void* p, size_t& bytes) {
        return cub::DeviceRadixSort::SortKeys(p, bytes, in, sorted, n);
    });
    show("device", n);
    CHECK(cudaFree(in));
    CHECK(cudaFree(sorted));
    CHECK(cudaFree(prefix));
    CHECK(cudaFree(sum));
}
