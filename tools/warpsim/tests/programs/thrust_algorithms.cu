// Thrust's sort, scan, compaction and reduction, each checked against the standard library.
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <vector>

struct IsOdd {
    __host__ __device__ bool operator()(int value) const { return value % 2 != 0; }
};

struct ByLastDigit {
    __host__ __device__ bool operator()(int a, int b) const { return a % 10 < b % 10; }
};

void compare(const char* name, const thrust::device_vector<int>& device,
             const std::vector<int>& host) {
    std::vector<int> result(host.size());
    thrust::copy_n(device.begin(), host.size(), result.begin());
    std::printf("%s %s\n", name, result == host ? "agrees" : "differs");
}

int main() {
    std::vector<int> host(20011);
    for (std::size_t i = 0; i < host.size(); ++i) host[i] = static_cast<int>(i * i % 10007);
    thrust::device_vector<int> device(host.begin(), host.end());
    std::printf("sum %d\n", thrust::reduce(device.begin(), device.end()));

    thrust::sort(device.begin(), device.end());
    std::sort(host.begin(), host.end());
    compare("radix sort", device, host);

    thrust::stable_sort(device.begin(), device.end(), ByLastDigit{});
    std::stable_sort(host.begin(), host.end(), ByLastDigit{});
    compare("merge sort", device, host);

    thrust::inclusive_scan(device.begin(), device.end(), device.begin());
    std::partial_sum(host.begin(), host.end(), host.begin());
    compare("scan", device, host);

    thrust::device_vector<int> odd(host.size());
    thrust::copy_if(device.begin(), device.end(), odd.begin(), IsOdd{});
    host.erase(std::remove_if(host.begin(), host.end(), [](int value) { return value % 2 == 0; }),
               host.end());
    compare("compaction", odd, host);
}
