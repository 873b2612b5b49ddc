#include <cuda_runtime.h>

#include <cstdio>
#include <numeric>
#include <warpsim/warpsim.hpp>

#include "reverse.hpp"

int main() {
    int* data = nullptr;
    if (cudaMallocManaged(&data, length * sizeof(int)) != cudaSuccess) return 2;
    std::iota(data, data + length, 0);
    reverse(data);
    if (cudaDeviceSynchronize() != cudaSuccess) return 2;
    std::printf("first %d\n", data[0]);
    cudaFree(data);
#ifdef PRINT_REPORT
    const warpsim::Report report = warpsim::take_report();
    std::printf("launches %zu, faults %zu\n", report.launches.size(), report.faults.size());
#endif
}
