// The rate of atomic additions: at one address, in one part of L2, all over it, in shared memory.
#include "support.cuh"

namespace {

// Only one lane of each warp takes part, so the compiler has nothing to combine.
template <typename T>
__global__ void add_at_one_address(T* total, int steps) {
    if (threadIdx.x % warp_size != 0) return;
    for (int step = 0; step < steps; ++step) atomicAdd(total, T{1});
}

template <typename T>
void measure_one_address(Gpu& gpu, const char* name) {
    constexpr int steps = 512;
    const Buffer<T> total(1);
    const double seconds = seconds_of([&] {
        add_at_one_address<<<2 * gpu.multiprocessors(), 8 * warp_size>>>(total.data(), steps);
    });
    const double count = 2.0 * gpu.multiprocessors() * steps * 8;
    require(total.sum() == runs * count, name);
    gpu.set(name, seconds / count);
}

// Each lane adds to a random sector of the table, or each warp to a random line.
template <bool scatters>
__global__ void add_to_table(int* table, unsigned lines, int steps) {
    const unsigned owner = scatters ? global_thread() : global_thread() / warp_size;
    for (int step = 0; step < steps; ++step) {
        const unsigned line = scramble(owner * steps + step) % lines;
        atomicAdd(&table[line * line_words + threadIdx.x % warp_size], 1);
    }
}

// The seconds for each line that a warp uses.
template <bool scatters>
double table_seconds(const Gpu& gpu, std::size_t bytes, int steps) {
    const Buffer<int> table(bytes / sizeof(int));
    const double seconds = seconds_of([&] {
        add_to_table<scatters><<<gpu.full_grid(), 256>>>(table.data(), bytes / 128, steps);
    });
    const double lanes = 256.0 * gpu.full_grid() * steps;
    require(table.sum() == runs * lanes, "additions to a table");
    return seconds / (scatters ? lanes : lanes / warp_size);
}

constexpr int shared_steps = 1024;

// Each lane adds to the word `stride` words after that of the lane before it.
template <typename T>
__global__ void add_in_shared(const int* amounts, int stride, double* total, long long* cycles) {
    __shared__ T table[warp_size * warp_size];
    table[threadIdx.x] = 0;
    const T amount = amounts[threadIdx.x];
    __syncthreads();
    const long long start = clock64();
    for (int step = 0; step < shared_steps; ++step) {
        atomicAdd(&table[threadIdx.x % warp_size * stride], amount);
    }
    __syncthreads();
    *cycles = clock64() - start;
    *total = table[0];
}

// For each request. All warps of a block use the same words.
template <typename T>
double shared_cycles(int stride) {
    constexpr int threads = warp_size * warp_size;
    const Buffer<int> amounts(std::vector<int>(threads, 1));
    const Buffer<double> total(1);
    const Buffer<long long> cycles(1);
    return median_of([&] {
        add_in_shared<T><<<1, threads>>>(amounts.data(), stride, total.data(), cycles.data());
        check(cudaGetLastError());
        require(total.at(0) == warp_size * shared_steps, "additions in shared memory");
        return static_cast<double>(cycles.at(0)) / (warp_size * shared_steps);
    });
}

}  // namespace

void measure_atomics(Gpu& gpu) {
    measure_one_address<int>(gpu, "atomic_integer_seconds");
    measure_one_address<float>(gpu, "atomic_float_seconds");

    // One slice of L2 serves the largest table that is no faster than a single line.
    const double one_line = table_seconds<false>(gpu, 128, 16);
    std::size_t slice = 128;
    while (slice < 4096 && table_seconds<false>(gpu, 2 * slice, 16) > 0.75 * one_line) slice *= 2;
    gpu.set("atomic_slice_bytes", static_cast<double>(slice));
    gpu.set("atomic_slices_in_4_kib", std::round(one_line / table_seconds<false>(gpu, 4096, 16)));

    const std::size_t bytes = gpu.properties.l2CacheSize / 8 / 128 * 128;
    gpu.set("l2_atomic_line_seconds", table_seconds<false>(gpu, bytes, 1024));
    gpu.set("l2_atomic_sector_seconds", table_seconds<true>(gpu, bytes, 128));
    gpu.set("shared_atomic_cycles", shared_cycles<int>(warp_size) / warp_size);
    gpu.set("shared_float_atomic_cycles", shared_cycles<float>(1));
}
