// How fast L2 and device memory deliver and accept data, and how much of it L2 keeps.
#include "support.cuh"

namespace {

constexpr int loads_in_flight = 8;

// Where a warp's lanes point in a table of `lines` lines, a power of two.
enum class Pattern { whole_line, word_in_each_line };

template <Pattern pattern>
__host__ __device__ unsigned word_at(unsigned thread, unsigned step, unsigned lines) {
    const unsigned lane = thread % warp_size;
    const unsigned owner = pattern == Pattern::whole_line ? thread / warp_size : thread;
    const unsigned line = (scramble(owner) + step * (2 * scramble(~owner) + 1)) & (lines - 1);
    return line * line_words + lane;
}

template <Pattern pattern>
__global__ void read_table(const int* table, unsigned lines, int steps, int* sums) {
    int sum = 0;
#pragma unroll loads_in_flight
    for (int step = 0; step < steps; ++step) {
        sum += __ldcg(&table[word_at<pattern>(global_thread(), step, lines)]);
    }
    sums[global_thread()] = sum;
}

template <Pattern pattern>
__global__ void write_table(int* table, unsigned lines, int steps) {
#pragma unroll loads_in_flight
    for (int step = 0; step < steps; ++step) {
        table[word_at<pattern>(global_thread(), step, lines)] = 1;
    }
}

__global__ void fill_with_ones(int* data, std::size_t count) {
    for (std::size_t i = global_thread(); i < count; i += std::size_t{gridDim.x} * blockDim.x) {
        data[i] = 1;
    }
}

struct Ones : Buffer<int> {
    explicit Ones(std::size_t bytes) : Buffer(bytes / sizeof(int)) {
        fill_with_ones<<<1024, 256>>>(data(), size());
    }
    [[nodiscard]] double bytes() const { return static_cast<double>(size() * sizeof(int)); }
    [[nodiscard]] unsigned lines() const { return size() / line_words; }
};

struct Shape {
    int blocks;
    int threads;
    int steps;

    template <Pattern pattern>
    [[nodiscard]] double lines_used() const {
        return 1.0 * blocks * threads * steps / (pattern == Pattern::whole_line ? warp_size : 1);
    }
};

// The seconds for each line that is used.
template <Pattern pattern>
double read_seconds(const Ones& table, Shape shape) {
    const Buffer<int> sums(std::size_t{1} * shape.blocks * shape.threads);
    const double seconds = seconds_of([&] {
        read_table<pattern><<<shape.blocks, shape.threads>>>(table.data(), table.lines(),
                                                             shape.steps, sums.data());
    });
    require(sums.sum() == static_cast<double>(sums.size()) * shape.steps, "a table's reads");
    return seconds / shape.lines_used<pattern>();
}

template <Pattern pattern>
double write_seconds(std::size_t bytes, Shape shape) {
    const Buffer<int> table(bytes / sizeof(int));
    const unsigned lines = table.size() / line_words;
    const double seconds = seconds_of([&] {
        write_table<pattern><<<shape.blocks, shape.threads>>>(table.data(), lines, shape.steps);
    });
    const unsigned last = shape.blocks * shape.threads - 1;
    require(table.at(word_at<pattern>(last, shape.steps - 1, lines)) == 1, "a table's writes");
    return seconds / shape.lines_used<pattern>();
}

std::size_t power_of_two_below(std::size_t limit) {
    std::size_t power = 1;
    while (2 * power <= limit) power *= 2;
    return power;
}

// One block measures the link between a multiprocessor and L2. A full grid measures L2 itself.
void measure_l2(Gpu& gpu) {
    using P = Pattern;
    const std::size_t bytes = power_of_two_below(gpu.properties.l2CacheSize / 4);
    const Ones table(bytes);
    const Shape one{1, 1024, 16384};
    const Shape few{1, 1024, 1024};
    gpu.set("link_read_line_seconds", read_seconds<P::whole_line>(table, one));
    gpu.set("link_read_sector_seconds", read_seconds<P::word_in_each_line>(table, few));
    gpu.set("link_write_line_seconds", write_seconds<P::whole_line>(bytes, one));
    gpu.set("link_write_sector_seconds", write_seconds<P::word_in_each_line>(bytes, few));
    const Shape all{gpu.full_grid(), 256, 4096};
    const Shape many{gpu.full_grid(), 256, 512};
    gpu.set("l2_read_line_seconds", read_seconds<P::whole_line>(table, all));
    gpu.set("l2_read_sector_seconds", read_seconds<P::word_in_each_line>(table, many));
    gpu.set("l2_write_line_seconds", write_seconds<P::whole_line>(bytes, all));
    gpu.set("l2_write_sector_seconds", write_seconds<P::word_in_each_line>(bytes, many));
}

// Each thread has one load of 16 bytes in flight.
__global__ void read_stream(const int4* data, unsigned count, int* sums) {
    int sum = 0;
#pragma unroll 1
    for (unsigned i = global_thread(); i < count; i += gridDim.x * blockDim.x) {
        const int4 four = data[i];
        sum += four.x + four.y + four.z + four.w;
    }
    sums[global_thread()] = sum;
}

// In bytes for each second.
double read_rate(const Ones& data, int blocks, int threads) {
    const Buffer<int> sums(std::size_t{1} * blocks * threads);
    const double seconds = seconds_of([&] {
        read_stream<<<blocks, threads>>>(reinterpret_cast<const int4*>(data.data()),
                                         data.size() / 4, sums.data());
    });
    require(sums.sum() == static_cast<double>(data.size()), "a stream of reads");
    return data.bytes() / seconds;
}

template <typename T>
__global__ void copy_stream(const T* from, unsigned count, T* to) {
#pragma unroll 1
    for (unsigned i = global_thread(); i < count; i += gridDim.x * blockDim.x) to[i] = from[i];
}

// In bytes read for each second. As many are written.
template <typename T>
double copy_rate(const Ones& data, int blocks, int threads) {
    const Buffer<int> copy(data.size());
    const double seconds = seconds_of([&] {
        copy_stream<<<blocks, threads>>>(reinterpret_cast<const T*>(data.data()),
                                         data.size() * sizeof(int) / sizeof(T),
                                         reinterpret_cast<T*>(copy.data()));
    });
    require(copy.at(0) == 1 && copy.at(copy.size() - 1) == 1, "a copy");
    return data.bytes() / seconds;
}

// How much longer a load takes when the memory delivers `target` bytes a second than when it is
// nearly idle. By Little's law, the latency is the bytes in flight divided by the rate.
template <typename Rate>
double queue_cycles(const Gpu& gpu, int bytes_per_thread, double target, Rate rate_with) {
    const auto latency = [&](int threads) {
        const double in_flight = 1.0 * gpu.multiprocessors() * threads * bytes_per_thread;
        return in_flight / rate_with(threads) * gpu.clock_hz;
    };
    int threads = 2 * warp_size;
    while (threads < 1024 && rate_with(threads) < target) threads += warp_size;
    return std::max(latency(threads) - latency(warp_size), 1.0);
}

void measure_memory(Gpu& gpu) {
    const std::size_t bytes =
        power_of_two_below(std::min(gpu.properties.totalGlobalMem / 4, 2048 * mebibyte));
    const Ones data(bytes);
    const double reading = read_rate(data, gpu.full_grid(), 256);
    const double copying = copy_rate<int4>(data, static_cast<int>(data.size() / 4 / 256), 256);
    gpu.set("memory_read_bytes_per_second", reading);
    gpu.set("memory_copy_bytes_per_second", 2 * copying);

    const int blocks = gpu.multiprocessors();
    gpu.set("memory_read_queue_cycles",
            queue_cycles(gpu, sizeof(int4), 0.75 * reading,
                         [&](int threads) { return read_rate(data, blocks, threads); }));
    gpu.set("memory_copy_queue_cycles",
            queue_cycles(gpu, sizeof(int), 0.5 * copying,
                         [&](int threads) { return copy_rate<int>(data, blocks, threads); }));

    // Random reads of a table are faster by the share of it that L2 keeps.
    const Shape scattered{gpu.full_grid(), 256, 128};
    const Ones table(power_of_two_below(2 * gpu.properties.l2CacheSize + 1));
    const Ones large(std::min(16 * table.size() * sizeof(int), bytes));
    const double large_seconds = read_seconds<Pattern::word_in_each_line>(large, scattered);
    const double ratio = read_seconds<Pattern::word_in_each_line>(table, scattered) / large_seconds;
    const double l2_bytes = gpu.properties.l2CacheSize;
    const double kept = std::clamp((1 - ratio) / (1 / table.bytes() - ratio / large.bytes()),
                                   l2_bytes / 4, l2_bytes);
    gpu.set("l2_common_bytes", kept);
    gpu.set("memory_read_sector_seconds", large_seconds / (1 - kept / large.bytes()));
}

// Each thread writes the fields of one record, so each of a warp's stores touches `fields` lines.
template <int fields>
__global__ void write_records(int* records, int one) {
#pragma unroll
    for (int field = 0; field < fields; ++field) records[global_thread() * fields + field] = one;
}

// L1 merges a warp's stores to the same lines, if they touch few. Returns the most for which
// records are written about as fast as memory allows.
template <int fields>
int merged_lines(const Buffer<int>& records, double merged_seconds) {
    constexpr int threads = 512;
    const int blocks = static_cast<int>(records.size() / threads / fields);
    records.clear();
    const double seconds =
        seconds_of([&] { write_records<fields><<<blocks, threads>>>(records.data(), 1); });
    require(records.at(std::size_t{threads} * blocks * fields - 1) == 1, "stores to records");
    if (seconds > 1.5 * merged_seconds) return fields - 1;
    if constexpr (fields < 8) return merged_lines<fields + 1>(records, merged_seconds);
    return fields;
}

}  // namespace

void measure_bandwidths(Gpu& gpu) {
    measure_l2(gpu);
    measure_memory(gpu);
    const Buffer<int> records(4 * gpu.properties.l2CacheSize / sizeof(int));
    gpu.set("merged_store_lines", merged_lines<2>(records, seconds_of([&] { records.clear(); })));
}
