#include "replay/far_memory.hpp"

#include <cmath>

#include "observers/request_cost.hpp"

namespace warpsim {
namespace {

constexpr double load_period = 4000;  // The cycles over which the memory's load is averaged.
constexpr double remembered_bytes = 4 << 20;

constexpr u64 lines_alike = 4;  // Neighbouring lines take the same way, and about the same time.

// The largest of 32 exponential delays is this many mean delays above their mean.
constexpr double largest_of_32 = 3.06;

// The same for a line in every replay, so that a chance decides once for each line.
double fraction_of(u64 key) { return static_cast<double>(mix(~key) >> 11) * 0x1p-53; }

unsigned whole_sectors_of(u32 words) { return ~sectors_of(~words) & 15; }

}  // namespace

FarMemory::FarMemory(const Gpu& gpu, double l2_bytes, double sharers,
                     const std::vector<BufferTraffic>& traffic, Usage& usage)
    : gpu_(gpu), sharers_(sharers), usage_(usage), own_(l2_bytes), seen_(remembered_bytes) {
    const double hz = gpu.clock_hz;
    const double shared = hz * sharers;
    link_read_ = {gpu.link_read_sector_seconds * hz, gpu.link_read_line_seconds * hz};
    link_write_ = {gpu.link_write_sector_seconds * hz, gpu.link_write_line_seconds * hz};
    l2_read_ = {gpu.l2_read_sector_seconds * shared, gpu.l2_read_line_seconds * shared};
    l2_write_ = {gpu.l2_write_sector_seconds * shared, gpu.l2_write_line_seconds * shared};
    l2_atomic_ = {gpu.l2_atomic_sector_seconds * shared, gpu.l2_atomic_line_seconds * shared};
    read_line_cycles_ = line_bytes / gpu.memory_read_bytes_per_second * shared;
    write_line_cycles_ =
        std::max(2 * line_bytes / gpu.memory_copy_bytes_per_second * shared - read_line_cycles_,
                 read_line_cycles_);
    isolated_read_cycles_ = gpu.memory_read_sector_seconds * shared;
    const double sending_32 = (warp_size - 1) * link_read_.sector;
    l2_spread_ = std::max(gpu.l2_latency_of_32_cycles - gpu.l2_latency_cycles - sending_32, 0.0) /
                 largest_of_32;
    memory_spread_ =
        std::max(gpu.memory_latency_of_32_cycles - gpu.memory_latency_cycles - sending_32, 0.0) /
        largest_of_32;

    double bytes = 1;
    for (const BufferTraffic& buffer : traffic) bytes += buffer.reads.bytes + buffer.writes.bytes;
    kept_writes_ = std::min(gpu.l2_private_bytes() / bytes, 1.0);
}

// A latency varies from line to line, and a request waits for its slowest one.
double FarMemory::spread(u64 key, double now, double mean_extra) const {
    return -mean_extra * (1 + std::log(1 - fraction_of(key / lines_alike +
                                                       static_cast<u64>(now / 256) * 0x10001)));
}

// Returns the delay that other requests cause.
double FarMemory::use_memory(const Transfer& transfer, double now, double cycles, bool writes) {
    const double start = memory_.serve(now, cycles);
    transfer.source->units[index_of(Limit::device_memory)] += cycles;
    const double kept = load_period / (load_period + std::max(start - load_time_, 0.0));
    load_time_ = std::max(start, load_time_);
    load_ = std::min(load_ * kept + cycles / load_period, 1.0);
    write_load_ = std::min(write_load_ * kept + (writes ? cycles / load_period : 0), 1.0);

    // Requests also collide inside the memory, well before it is saturated. The delays were
    // measured with reads at 75% load, and with a copy at 50% load.
    const auto from_load = [&](double load) {
        return gpu_.memory_read_queue_cycles * std::pow(load / 0.75, 3);
    };
    const double from_writes = std::max(gpu_.memory_copy_queue_cycles - from_load(0.5), 0.0) / 0.25;
    return start - now + from_load(load_) + from_writes * write_load_;
}

// L2 fetches sectors in pairs.
unsigned FarMemory::fetched_with(unsigned sectors) const {
    return gpu_.memory_fetch_bytes > sector_bytes
               ? sectors | (sectors & 5) << 1 | (sectors & 10) >> 1
               : sectors;
}

// A sector that was written only in part has to be read before it can go to memory.
Cache::Line& FarMemory::own_line(const Transfer& transfer, double now) {
    Cache::Line evicted;
    Cache::Line& line = own_.use(transfer.key, evicted);
    if (const unsigned lacking = sectors_of(evicted.written_words) & ~evicted.sectors;
        lacking != 0) {
        const double share = std::popcount(fetched_with(lacking)) / 4.0;
        use_memory(transfer, now, std::max(isolated_read_cycles_, share * read_line_cycles_),
                   false);
        usage_.memory_bytes += share * line_bytes;
    }
    return line;
}

// Returns when L2 has the sectors, less the latency of a hit.
double FarMemory::fetch(const Transfer& transfer, unsigned sectors, double now) {
    const Traffic& reads = transfer.traffic->reads;
    const LineAccess& access = *transfer.access;
    const bool is_popular =
        reads.is_random && reads.is_popular(2 * access.line + ((sectors & 3) == 0 ? 1 : 0));
    const double chance = fraction_of(transfer.key);
    const bool is_own = chance < reads.miss_chance;
    if (is_popular || (!is_own && (transfer.is_isolated || chance >= reads.wait_chance)))
        return now;

    Cache::Line& line = is_own ? own_line(transfer, now) : seen_.use(transfer.key);
    unsigned missing = sectors & ~line.sectors;
    if (missing == 0) return std::max(now, line.ready);
    missing = fetched_with(missing);
    line.sectors |= missing;
    const double share = is_own ? std::popcount(missing) / 4.0 : 0;
    double cycles = share * read_line_cycles_;
    if (is_own && transfer.is_isolated) cycles = std::max(cycles, isolated_read_cycles_);
    if (transfer.traffic->is_host_memory) {
        cycles *= gpu_.memory_read_bytes_per_second / gpu_.pinned_to_device_bytes_per_second;
    }
    usage_.memory_bytes += share * line_bytes;
    return line.ready = now + use_memory(transfer, now, cycles, false) +
                        gpu_.memory_latency_cycles - gpu_.l2_latency_cycles +
                        spread(~transfer.key, now, memory_spread_);
}

// The write to memory is charged now. Returns when it is done.
double FarMemory::make_dirty(const Transfer& transfer, double now) {
    if (fraction_of(transfer.key) >= transfer.traffic->writes.miss_chance) return now;
    Cache::Line& line = own_line(transfer, now);
    const bool was_clean = line.written_words == 0;
    const unsigned before = sectors_of(line.written_words);
    line.written_words |= transfer.access->words;
    line.sectors |= whole_sectors_of(line.written_words);
    const bool is_host = transfer.traffic->is_host_memory;
    const double share = is_host                                   ? 1
                         : transfer.access->buffer == local_memory ? 0
                                                                   : 1 - kept_writes_;
    const bool is_shared = transfer.traffic->writes.miss_chance < 0.75;
    const int sectors =
        is_shared ? (was_clean ? 4 : 0) : std::popcount(sectors_of(line.written_words) & ~before);
    usage_.memory_bytes += share * sectors * sector_bytes;
    if (!was_clean) return now;
    const double slower =
        is_host ? gpu_.memory_read_bytes_per_second / gpu_.pinned_to_host_bytes_per_second : 1;
    use_memory(transfer, now, share * write_line_cycles_ * slower, true);
    return memory_.free_at;
}

double FarMemory::read(const Transfer& transfer, unsigned sectors, double now) {
    const int count = std::popcount(sectors);
    const auto cycles = [&](const Cost& cost) {
        return std::max(cost.sector, cost.line * count / 4);
    };
    usage_.l2_bytes += count * sector_bytes;
    transfer.source->units[index_of(Limit::l2)] += cycles(l2_read_);
    const double at_l2 = l2_.serve(link_in_.serve(now, cycles(link_read_)), cycles(l2_read_));
    return fetch(transfer, sectors, at_l2) + gpu_.l2_latency_cycles +
           (cycles(link_read_) - link_read_.sector) + spread(transfer.key, now, l2_spread_);
}

void FarMemory::prefetch(const Transfer& transfer, double now) {
    fetch(transfer, sectors_of(transfer.access->words), l2_.serve(now, l2_read_.sector));
}

FarMemory::Sent FarMemory::write(const Transfer& transfer, bool is_merged, double now) {
    if (is_merged) return {now, make_dirty(transfer, now)};
    const int count = std::popcount(sectors_of(transfer.access->words));
    const auto cycles = [&](const Cost& cost) {
        return cost.sector + (cost.line - cost.sector) * (count - 1) / 3;
    };
    usage_.l2_bytes += count * sector_bytes;
    transfer.source->units[index_of(Limit::l2)] += cycles(l2_write_);
    if (transfer.is_isolated && whole_sectors_of(transfer.access->words) == 0)
        usage_.l2_scattered_stores += cycles(l2_write_);
    const double at_l2 = l2_.serve(link_out_.serve(now, cycles(link_write_)), cycles(l2_write_));
    return {link_out_.free_at, make_dirty(transfer, at_l2)};
}

FarMemory::Sent FarMemory::atomic(const Transfer& transfer, bool is_float, bool combines_lanes,
                                  double now) {
    const LineAccess& access = *transfer.access;
    const unsigned sectors = sectors_of(access.words);
    const int passes = combines_lanes ? 1 : access.passes;
    const auto cycles = [&](const Cost& cost) {
        return std::max(cost.sector, cost.line * passes / 4);
    };
    usage_.l2_bytes += passes * sector_bytes;
    usage_.l2_atomics += cycles(l2_atomic_);
    transfer.source->units[index_of(Limit::l2)] += cycles(l2_atomic_);
    double time = l2_.serve(link_out_.serve(now, cycles(link_write_)), cycles(l2_atomic_));
    make_dirty(transfer, time);

    // One slice of L2 does all the atomics at an address, for all multiprocessors that use it.
    const double rivals = std::min(sharers_, transfer.traffic->writes.blocks_using(access.line));
    const auto wait_in = [&](Queue& queue, double seconds) {
        return queue.serve(time, seconds * gpu_.clock_hz * rivals) + seconds * gpu_.clock_hz;
    };
    const u64 lines_per_slice = static_cast<u64>(gpu_.atomic_slice_bytes) / line_bytes;
    const u64 lines_per_pair =
        2 * 4096 / line_bytes / std::bit_ceil(static_cast<u64>(gpu_.atomic_slices_in_4_kib));
    const u64 slice = transfer.key / lines_per_pair * 2 + transfer.key / lines_per_slice % 2;
    double done = wait_in(slices_[slice], passes * gpu_.atomic_integer_seconds);
    if (is_float) {
        done = std::max(
            done, wait_in(float_lines_[transfer.key], access.depth * gpu_.atomic_float_seconds));
    }
    transfer.source->units[index_of(Limit::atomics)] += passes * rivals;
    time = std::max(done, fetch(transfer, sectors, time));
    return {link_out_.free_at, time + gpu_.l2_latency_cycles};
}

double FarMemory::finish() {
    double end = 0;
    const auto add = [&](Limit unit, const Queue& queue) {
        double& busy = usage_.shared_busy[index_of(unit)];
        busy = std::max(busy, queue.busy);
        end = std::max(end, queue.free_at);
    };
    add(Limit::device_memory, memory_);
    add(Limit::l2, l2_);
    for (const auto* queues : {&slices_, &float_lines_}) {
        for (const auto& entry : *queues) add(Limit::atomics, entry.second);
    }
    usage_.own_busy[index_of(Limit::l2)] = std::max(link_in_.busy, link_out_.busy);
    return std::max({end, link_in_.free_at, link_out_.free_at});
}

}  // namespace warpsim
