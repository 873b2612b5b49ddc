#include "reverse.hpp"

__global__ void reverse_kernel(int* data) {
    __shared__ int stage[length];
    stage[threadIdx.x] = data[threadIdx.x];
#ifdef WITH_BARRIER
    __syncthreads();
#endif
    data[threadIdx.x] = stage[length - 1 - threadIdx.x];
}

void reverse(int* data) { reverse_kernel<<<1, length>>>(data); }
