// Dependent loads: each thread follows a chain of indices.
#include "../timing.cuh"

constexpr int large = size_or_small(1 << 24, 4096);

__host__ __device__ int follow(const int* next, int at, int steps) {
    for (int step = 0; step < steps; ++step) at = next[at];
    return at;
}

__global__ void one_thread(const int* next, int steps, int* end) { *end = follow(next, 0, steps); }

__global__ void one_block_small_list(const int* next, int steps, int* end) {
    end[global_thread()] = follow(next, global_thread(), steps);
}

__global__ void few_warps(const int* next, int steps, int* end) {
    end[global_thread()] = follow(next, global_thread(), steps);
}

__global__ void many_warps(const int* next, int steps, int* end) {
    end[global_thread()] = follow(next, global_thread(), steps);
}

template <typename Kernel>
void run(const char* name, Kernel kernel, int blocks, int threads, int length, int steps) {
    // This step visits every index, as the length is a power of two.
    const Array<int> next(length, [&](unsigned i) { return (i * 1664525 + 1013904223) % length; });
    Array<int> end(blocks * threads);
    kernel<<<blocks, threads>>>(next.device(), steps, end.device());
    check(
        name, end, [&](int i) { return follow(&next[0], i, steps); }, 0);
}

int main() {
    run("one_thread", one_thread, 1, 1, large, size_or_small(2000, 20));
    run("one_block_small_list", one_block_small_list, 1, 64, 4096, size_or_small(5000, 20));
    run("few_warps", few_warps, size_or_small(100, 2), 32, large, size_or_small(200, 20));
    run("many_warps", many_warps, size_or_small(2048, 2), 256, large, 16);
}
