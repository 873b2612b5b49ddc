// Sorts each segment of 256 keys.
#include <algorithm>

#include "../timing.cuh"

constexpr int count = size_or_small(1 << 21, 512);
constexpr int segment = 256;

__device__ void order(int* keys, unsigned first, unsigned second) {
    const int a = keys[first];
    const int b = keys[second];
    if (a <= b) return;
    keys[first] = b;
    keys[second] = a;
}

__device__ void bitonic_sort(int* keys) {
    const unsigned own = threadIdx.x;
    for (unsigned run = 2; run <= segment; run *= 2) {
        for (unsigned distance = run / 2; distance > 0; distance /= 2) {
            __syncthreads();
            const unsigned other = own ^ distance;
            const bool ascending = (own & run) == 0;
            if (other > own) order(keys, ascending ? own : other, ascending ? other : own);
        }
    }
    __syncthreads();
}

__global__ void bitonic_in_global(const int* input, int* output) {
    output[global_thread()] = input[global_thread()];
    bitonic_sort(&output[global_thread() - threadIdx.x]);
}

__global__ void bitonic_in_shared(const int* input, int* output) {
    __shared__ int keys[segment];
    keys[threadIdx.x] = input[global_thread()];
    bitonic_sort(keys);
    output[global_thread()] = keys[threadIdx.x];
}

__global__ void odd_even(const int* input, int* output) {
    __shared__ int keys[segment];
    keys[threadIdx.x] = input[global_thread()];
    for (unsigned phase = 0; phase < segment; ++phase) {
        __syncthreads();
        const unsigned first = 2 * threadIdx.x + phase % 2;
        if (first + 1 < segment) order(keys, first, first + 1);
    }
    __syncthreads();
    output[global_thread()] = keys[threadIdx.x];
}

__global__ void by_rank(const int* input, int* output) {
    __shared__ int keys[segment];
    const int key = keys[threadIdx.x] = input[global_thread()];
    __syncthreads();
    int rank = 0;
    for (unsigned i = 0; i < segment; ++i) {
        if (keys[i] < key || (keys[i] == key && i < threadIdx.x)) ++rank;
    }
    output[blockIdx.x * segment + rank] = key;
}

int main() {
    const Array<int> input(count, [](int i) { return 1 + random_bits(i) % 100000; });
    Array<int> output(count);
    const auto expected = [&](int i) {
        const int* first = &input[i - i % segment];
        std::vector<int> keys(first, first + segment);
        std::sort(keys.begin(), keys.end());
        return keys[i % segment];
    };

    bitonic_in_global<<<count / segment, segment>>>(input.device(), output.device());
    check("bitonic_in_global", output, expected, 0);
    bitonic_in_shared<<<count / segment, segment>>>(input.device(), output.device());
    check("bitonic_in_shared", output, expected, 0);
    odd_even<<<count / segment, segment>>>(input.device(), output.device());
    check("odd_even", output, expected, 0);
    by_rank<<<count / segment, segment>>>(input.device(), output.device());
    check("by_rank", output, expected, 0);
}
