// A kernel for each thing that can limit a launch. Its name is the limit's, with _ for -. A line
// marked "hot" is its kernel's costliest. limits.json has what Nsight Compute measured on an H100.
#include <mma.h>

constexpr int count = 1 << 23;
__constant__ float table[32];

__device__ unsigned own() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <typename T>
__device__ T squared_again(T x, int steps) {
    for (int step = 0; step < steps; ++step) x = x * x + T{0.125};
    return x;
}

__global__ void device_memory(const float4* in, float4* out) {
    const unsigned i = own();
    out[i] = in[i];  // hot
}

__global__ void l2(const float* in, float* out) {
    const float value = in[own()];
    out[own() % 2048 * 2048 + own() / 2048] = value;  // hot
}

__global__ void l1(const float* in, float* out, int steps) {
    float sum = 0;
    for (int k = 0; k < steps; ++k) sum += in[threadIdx.x * 32 + k % 32];  // hot
    out[own()] = sum;
}

__global__ void shared_memory(float* out, int steps) {
    __shared__ float tile[32][32];
    for (unsigned i = threadIdx.x; i < 32 * 32; i += blockDim.x) tile[i / 32][i % 32] = 1;
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < steps; ++k) sum += tile[threadIdx.x % 32][k * 7 % 32];  // hot
    out[own()] = sum;
}

__global__ void constant_memory(float* out) {
    const float value = table[threadIdx.x % 32];  // hot
    out[own()] = value;
}

__global__ void atomics(const float* in, float* total) {
    const float value = in[own()];
    atomicAdd(total, value);  // hot
}

__global__ void instruction_issue(float* x, int steps) {
    x[own()] = squared_again(x[own()], steps);
}

__global__ void fp64(float* x, int steps) {
    x[own()] = static_cast<float>(squared_again<double>(x[own()], steps));
}

__global__ void integer(unsigned* out, int steps) {
    unsigned bits = own();
    for (int step = 0; step < steps; ++step) bits ^= bits >> 3;  // hot
    out[own()] = bits;
}

__global__ void special_function(float* x, int steps) {
    float value = x[own()];
    for (int step = 0; step < steps; ++step) value = __sinf(value);  // hot
    x[own()] = value;
}

__global__ void tensor(float* out, int steps) {
    using namespace nvcuda::wmma;
    fragment<matrix_a, 16, 16, 16, half, row_major> a;
    fragment<matrix_b, 16, 16, 16, half, col_major> b;
    fragment<accumulator, 16, 16, 16, float> sum;
    fill_fragment(a, __float2half(1));
    fill_fragment(b, __float2half(1));
    fill_fragment(sum, 0);
    for (int step = 0; step < steps; ++step) mma_sync(sum, a, b, sum);  // hot
    store_matrix_sync(&out[own() / 32 * 256], sum, 16, mem_row_major);
}

__global__ void block_starts(const float* in, float* out) { out[own()] = in[own()]; }

__device__ void copy_in_steps(const float* in, float* out, int n) {
    for (unsigned i = own(); i < n; i += gridDim.x * blockDim.x) out[i] = in[i];
}

__global__ void too_few_blocks(const float* in, float* out, int n) { copy_in_steps(in, out, n); }
__global__ void too_few_warps(const float* in, float* out, int n) { copy_in_steps(in, out, n); }

__global__ void uneven_blocks(float* x, int steps) {
    x[own()] = squared_again(x[own()], blockIdx.x + 1 == gridDim.x ? steps : 8);
}

__global__ void latency(const int* next, int* out, int steps) {
    int at = static_cast<int>(own() / 32 * 512);
    for (int step = 0; step < steps; ++step) at += next[at] + 16;  // hot
    out[own()] = at;
}

__global__ void barriers(float* x, int steps) {
    __shared__ float value;
    if (threadIdx.x == 0) value = x[own()];
    for (int step = 0; step < steps; ++step) {
        if (threadIdx.x == 0) value = squared_again(value, 4 * steps);
        __syncthreads();
    }
    x[own()] = value;
}

__global__ void launch(float* out) { out[own()] = 1; }

int main() {
    float* in = nullptr;
    float* out = nullptr;
    cudaMalloc(&in, 2 * count * sizeof(float));
    cudaMalloc(&out, 2 * count * sizeof(float));
    cudaMemset(in, 0, 2 * count * sizeof(float));
    cudaMemset(out, 0, 2 * count * sizeof(float));
    latency<<<1056, 256>>>(reinterpret_cast<int*>(in), reinterpret_cast<int*>(out), 32);
    device_memory<<<count / 512, 256>>>(reinterpret_cast<float4*>(in),
                                        reinterpret_cast<float4*>(out));
    l2<<<2048 * 2048 / 256, 256>>>(in, out);
    l1<<<2048, 256>>>(in, out, 32);
    shared_memory<<<2048, 256>>>(out, 32);
    constant_memory<<<count / 256, 256>>>(out);
    atomics<<<count / 256, 256>>>(in, out);
    instruction_issue<<<4096, 256>>>(in, 512);
    fp64<<<4096, 256>>>(in, 512);
    integer<<<4096, 256>>>(reinterpret_cast<unsigned*>(out), 256);
    special_function<<<4096, 256>>>(in, 128);
    tensor<<<1056, 128>>>(out, 256);
    block_starts<<<count / 32, 32>>>(in, out);
    too_few_blocks<<<8, 256>>>(in, out, count / 16);
    too_few_warps<<<264, 32>>>(in, out, count / 2);
    uneven_blocks<<<4096, 256>>>(in, 32768);
    barriers<<<1056, 256>>>(in, 32);
    launch<<<1, 32>>>(out);
    cudaFree(in);
    cudaFree(out);
    return cudaDeviceSynchronize();
}
