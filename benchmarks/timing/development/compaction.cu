// Keeps the values that are below a limit, in any order.
#include "../timing.cuh"

constexpr int count = size_or_small(1 << 23, 2048);
constexpr int counters = 64;

__global__ void one_counter(const int* input, int limit, int* kept, int* length) {
    const int value = input[global_thread()];
    if (value < limit) kept[atomicAdd(length, 1)] = value;
}

__global__ void one_counter_few_kept(const int* input, int limit, int* kept, int* length) {
    const int value = input[global_thread()];
    if (value < limit) kept[atomicAdd(length, 1)] = value;
}

__global__ void counter_per_block(const int* input, int limit, int* kept, int* length) {
    __shared__ int in_block;
    __shared__ int start;
    if (threadIdx.x == 0) in_block = 0;
    __syncthreads();
    const int value = input[global_thread()];
    const int place = value < limit ? atomicAdd(&in_block, 1) : -1;
    __syncthreads();
    if (threadIdx.x == 0) start = atomicAdd(length, in_block);
    __syncthreads();
    if (place >= 0) kept[start + place] = value;
}

// Lanes of a warp append to different lists, so the compiler cannot combine their additions.
__global__ void many_lists(const int* input, int limit, int* kept, int* length) {
    const int value = input[global_thread()];
    const int list = global_thread() % counters;
    if (value < limit) kept[list * (count / counters) + atomicAdd(&length[list], 1)] = value;
}

int main() {
    const Array<int> input(count, [](int i) { return 1 + random_bits(i) % 1000; });
    Array<int> kept(count);
    Array<int> length(counters);
    const auto run = [&](const char* name, auto kernel, int limit) {
        kernel<<<count / 256, 256>>>(input.device(), limit, kept.device(), length.device());
        if (finish_launch()) {
            kept.fetch();
            double sum = 0;
            double expected = 0;
            for (int i = 0; i < count; ++i) {
                sum += kept[i];
                if (input[i] < limit) expected += input[i];
            }
            require_near(name, 0, sum, expected, 0);
        }
        kept.clear();
        length.clear();
    };
    run("one_counter", one_counter, 500);
    run("one_counter_few_kept", one_counter_few_kept, 4);
    run("counter_per_block", counter_per_block, 500);
    run("many_lists", many_lists, 500);
}
