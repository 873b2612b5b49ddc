// The latency of each memory and of a barrier, and the size of L1, from chains of dependent loads.
#include <numeric>
#include <random>

#include "support.cuh"

namespace {

struct Timed {
    long long cycles;
    unsigned long long end;
};

// Each link holds the address of the next one, and has a cache line to itself.
using Link = unsigned long long;
constexpr int links_per_line = 16;

// Lines in one random cycle.
class Ring {
public:
    explicit Ring(std::size_t bytes) : links_(bytes / sizeof(Link)), order_(bytes / 128) {
        std::iota(order_.begin(), order_.end(), 0);
        std::shuffle(order_.begin(), order_.end(), std::mt19937());
        std::vector<Link> links(links_.size());
        for (std::size_t i = 0; i < length(); ++i) links[order_[i] * links_per_line] = at(i + 1);
        check(cudaMemcpy(links_.data(), links.data(), bytes, cudaMemcpyHostToDevice));
    }

    [[nodiscard]] std::size_t length() const { return order_.size(); }
    [[nodiscard]] Link at(std::size_t position) const {
        return reinterpret_cast<Link>(links_.data() + order_[position % length()] * links_per_line);
    }

private:
    Buffer<Link> links_;
    std::vector<std::size_t> order_;
};

// The first `untimed` steps fill the caches.
template <bool uses_l1>
__global__ void follow(const Link* starts, int untimed, int steps, Timed* timed) {
    const auto next = [](Link at) {
        const auto* link = reinterpret_cast<const Link*>(at);
        return uses_l1 ? __ldca(link) : __ldcg(link);
    };
    Link at = starts[threadIdx.x];
    for (int step = 0; step < untimed; ++step) at = next(at);
    const long long start = clock64();
#pragma unroll 16
    for (int step = 0; step < steps; ++step) at = next(at);
    timed[threadIdx.x].end = at;
    timed[threadIdx.x].cycles = clock64() - start;
}

// Each lane follows its own part of the ring. Each run goes on where the last one ended.
template <bool uses_l1>
double load_latency(const Ring& ring, int lanes, int untimed, int steps, std::size_t& position) {
    const Buffer<Timed> timed(lanes);
    return median_of([&] {
        std::vector<Link> starts;
        for (int lane = 0; lane < lanes; ++lane, position += untimed + steps) {
            starts.push_back(ring.at(position));
        }
        const Buffer<Link> on_device(starts);
        follow<uses_l1><<<1, lanes>>>(on_device.data(), untimed, steps, timed.data());
        check(cudaGetLastError());
        require(timed.at(lanes - 1).end == ring.at(position), "a chain of loads");
        return static_cast<double>(timed.at(0).cycles) / steps;
    });
}

double cached_latency(std::size_t bytes) {
    const Ring ring(bytes);
    std::size_t position = 0;
    return load_latency<true>(ring, 1, static_cast<int>(ring.length()), 4096, position);
}

__global__ void read_all(const int4* data, std::size_t count, int* sum) {
    int total = 0;
    for (std::size_t i = global_thread(); i < count; i += std::size_t{gridDim.x} * blockDim.x) {
        total += __ldcg(&data[i]).x;
    }
    if (total != 0) *sum = total;
}

constexpr int short_steps = 4096;
__constant__ unsigned constant_zeros[warp_size];

enum class OnChip { shared, constant, constant_lanes_apart, barrier };

template <OnChip what>
__global__ void wait_on_chip(unsigned zero, Timed* timed) {
    __shared__ unsigned link;
    link = static_cast<unsigned>(__cvta_generic_to_shared(&link));
    __syncthreads();
    const unsigned first = what == OnChip::shared ? link : zero * threadIdx.x;
    unsigned at = first;
    const long long start = clock64();
#pragma unroll 64
    for (int step = 0; step < short_steps; ++step) {
        if (what == OnChip::shared) asm volatile("ld.shared.u32 %0, [%0];" : "+r"(at));
        if (what == OnChip::constant) at = constant_zeros[at];
        if (what == OnChip::constant_lanes_apart) at = constant_zeros[at + threadIdx.x % warp_size];
        if (what == OnChip::barrier) __syncthreads();
    }
    timed->end = at - first;
    timed->cycles = clock64() - start;
}

template <OnChip what>
double on_chip_cycles(int warps) {
    const Buffer<Timed> timed(1);
    return median_of([&] {
        wait_on_chip<what><<<1, warps * warp_size>>>(0, timed.data());
        check(cudaGetLastError());
        require(timed.at(0).end == 0, "a chain of loads on the chip");
        return static_cast<double>(timed.at(0).cycles) / short_steps;
    });
}

void measure_on_chip(Gpu& gpu) {
    constexpr int warps = 32;
    gpu.set("shared_latency_cycles", on_chip_cycles<OnChip::shared>(1));
    gpu.set("constant_latency_cycles", on_chip_cycles<OnChip::constant>(1));
    gpu.set("constant_address_cycles",
            on_chip_cycles<OnChip::constant_lanes_apart>(warps) / (warps * warp_size));
    const double alone = on_chip_cycles<OnChip::barrier>(1);
    gpu.set("barrier_latency_cycles", alone);
    gpu.set("barrier_warp_cycles", (on_chip_cycles<OnChip::barrier>(warps) - alone) / (warps - 1));
}

// L1 holds the largest ring whose loads still take about as long as those of a small one.
void measure_l1(Gpu& gpu) {
    constexpr std::size_t step = std::size_t{8} << 10;
    check(cudaFuncSetAttribute(follow<true>, cudaFuncAttributePreferredSharedMemoryCarveout, 0));
    const double hit = cached_latency(step);
    std::size_t bytes = step;
    while (bytes < mebibyte && cached_latency(bytes + step) < 3 * hit) bytes += step;
    gpu.set("l1_latency_cycles", hit);
    gpu.set("l1_bytes", static_cast<double>(bytes));
}

}  // namespace

void measure_latencies(Gpu& gpu) {
    measure_on_chip(gpu);
    measure_l1(gpu);

    const auto l2_bytes = static_cast<std::size_t>(gpu.properties.l2CacheSize);
    const Ring small(l2_bytes / 8);
    const auto length = static_cast<int>(small.length());
    std::size_t position = 0;
    gpu.set("l2_latency_cycles", load_latency<false>(small, 1, length, 2048, position));
    gpu.set("l2_latency_of_32_cycles", load_latency<false>(small, warp_size, 0, 2048, position));

    // No line of this ring is read twice, and a stream of other lines first empties the cache.
    const Ring large(4 * l2_bytes);
    const Buffer<int4> other(4 * l2_bytes / sizeof(int4));
    const Buffer<int> sum(1);
    read_all<<<gpu.full_grid(), 256>>>(other.data(), other.size(), sum.data());
    position = 0;
    const auto steps = static_cast<int>(std::min<std::size_t>(large.length() / (40 * runs), 2048));
    gpu.set("memory_latency_cycles", load_latency<false>(large, 1, 0, steps, position));
    gpu.set("memory_latency_of_32_cycles",
            load_latency<false>(large, warp_size, 0, steps, position));
}
