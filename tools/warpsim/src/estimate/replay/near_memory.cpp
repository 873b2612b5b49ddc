#include "replay/near_memory.hpp"

#include <cmath>

#include "observers/request_cost.hpp"

namespace warpsim {
namespace {

// A warp goes on while its request waits in the pipe's queue, unless that is longer than this.
constexpr double pipe_queue_cycles = 64;
constexpr std::size_t scattered_lines = 8;
constexpr u32 spill_line = 1 << 20;

bool is_isolated(std::span<const LineAccess> lines, std::size_t at) {
    const auto adjoins = [&](std::size_t other) {
        return other < lines.size() && lines[other].line - lines[at].line + 1 <= 2;
    };
    return lines.size() >= scattered_lines && !adjoins(at - 1) && !adjoins(at + 1);
}

}  // namespace

NearMemory::NearMemory(const Gpu& gpu, double l1_bytes, double l2_bytes, double sharers,
                       unsigned warps, const std::vector<BufferTraffic>& traffic, Usage& usage)
    : gpu_(gpu),
      traffic_(traffic),
      usage_(usage),
      far_(gpu, l2_bytes, sharers, traffic, usage),
      l1_(l1_bytes),
      crowding_(std::clamp(warps / 32.0, 1.0 / schedulers, 1.0)) {}

Served NearMemory::use_pipe(Limit unit, const Burst& burst, double cycles, double latency,
                            double now) {
    const double start = pipe_.serve(now, cycles);
    pipe_shares_[index_of(unit)] += cycles;
    usage_.of(burst.line).units[index_of(unit)] += cycles;
    return {start - pipe_queue_cycles, pipe_.free_at, pipe_.free_at - 1 + latency};
}

Served NearMemory::serve_shared_atomic(const Burst& burst, const TracedRequest& request, u32 slot,
                                       double now) {
    if (!burst.last.compares || !burst.is_float_atomic) {
        const double passes = burst.combines_lanes ? request.wavefronts : request.lanes_in_bank;
        return use_pipe(Limit::atomics, burst, passes * gpu_.shared_atomic_cycles + 1,
                        gpu_.shared_latency_cycles, now);
    }
    // It is a loop of a load and a compare-and-swap, in which one lane of each bank succeeds in a
    // round. The loads' conflicts get fewer as lanes leave.
    const double rounds = request.lanes_in_bank;
    const double round = gpu_.shared_float_atomic_cycles;
    Served served =
        use_pipe(Limit::atomics, burst, rounds * (2.5 + request.wavefronts / 2.0), 0, now);
    Queue& word = shared_words_[u64{slot} << 32 | request.shared_word];
    const double wait = word.serve(now, round * request.lanes_at_word) - now;
    usage_.contended_atomics += wait;
    served.done = std::max(served.done, now + wait + (2 * rounds - 1) * round);
    return served;
}

Transfer NearMemory::transfer_of(const Burst& burst, std::span<const LineAccess> lines,
                                 std::size_t at, const Requester& from) {
    const LineAccess& access = lines[at];
    const bool is_local = access.buffer == local_memory;
    const BufferTraffic& traffic = is_local ? local_traffic_ : traffic_[access.buffer];
    const bool is_common =
        traffic.reads.is_same_in_all_blocks || traffic.writes.is_same_in_all_blocks;
    const u64 owner = is_local ? from.warp_slot : is_common ? 0 : from.copy;
    return {(owner + 1) << 48 | u64{access.buffer} << 32 | access.line, &access, &traffic,
            is_isolated(lines, at), &usage_.of(burst.line)};
}

Served NearMemory::load(const Burst& burst, double wavefronts, std::span<const LineAccess> lines,
                        Requester& from, double now) {
    from.last_store = {};
    Served served = use_pipe(Limit::l1, burst, wavefronts, gpu_.l1_latency_cycles, now);
    const double start = served.sent - wavefronts;
    double filled_sectors = 0;
    bool waits = false;
    for (std::size_t at = 0; at < lines.size(); ++at) {
        const Transfer transfer = transfer_of(burst, lines, at, from);
        if (burst.last.action == Action::prefetch) {
            far_.prefetch(transfer, start);
            continue;
        }
        Cache::Line uncached;
        Cache::Line& line = burst.uses_l1 ? l1_.use(transfer.key) : uncached;
        if (const unsigned missing = sectors_of(lines[at].words) & ~line.sectors; missing != 0) {
            line.ready = std::max(line.ready, far_.read(transfer, missing, start));
            line.sectors |= missing;
            filled_sectors += std::popcount(missing);
        }
        waits = waits || line.ready > start;
        served.done = std::max(served.done, line.ready + wavefronts - 1);
    }
    // A load that has to wait is finished line by line, and the data is written into the same
    // banks.
    if (waits) {
        const double more =
            std::max(static_cast<double>(lines.size()) - wavefronts, std::ceil(filled_sectors / 4));
        if (more > 0) use_pipe(Limit::l1, burst, more, 0, now);
    }
    return served;
}

// L1 keeps a few lines of stores back, and merges a warp's next store with them. The more lines a
// store has, and the more warps store at once, the sooner they are pushed out.
bool NearMemory::merges(std::span<const LineAccess> lines, const Requester& from) {
    const auto same = [](const LineAccess& one, const LineAccess& other) {
        return one.buffer == other.buffer && one.line == other.line &&
               (sectors_of(one.words) & sectors_of(other.words)) != 0;
    };
    if (std::ranges::find_first_of(lines.first(1), from.last_store, same) != lines.begin())
        return false;
    const double load = static_cast<double>(lines.size()) * crowding_ / gpu_.merged_store_lines;
    merge_chances_ += std::clamp((2.5 - load) / 1.5, 0.0, 1.0);
    if (merge_chances_ < 1) return false;
    --merge_chances_;
    return true;
}

Served NearMemory::store(const Burst& burst, double wavefronts, std::span<const LineAccess> lines,
                         Requester& from, double now) {
    const double cycles = std::max(wavefronts, static_cast<double>(lines.size()));
    Served served = use_pipe(Limit::l1, burst, cycles, gpu_.l1_latency_cycles, now);
    const double start = served.sent - cycles;
    const bool is_atomic = burst.last.action == Action::atomic;
    const bool is_global_store = !is_atomic && lines.front().buffer != local_memory;
    const bool is_merged = is_global_store && merges(lines, from);
    from.last_store = is_global_store ? lines : std::span<const LineAccess>();
    for (std::size_t at = 0; at < lines.size(); ++at) {
        const Transfer transfer = transfer_of(burst, lines, at, from);
        const FarMemory::Sent sent =
            is_atomic ? far_.atomic(transfer, burst.is_float_atomic, burst.combines_lanes, start)
                      : far_.write(transfer, is_merged, start);
        served.sent = std::max(served.sent, sent.left);
        served.done = std::max(served.done, sent.finished);
        if (is_atomic) continue;
        // Stores pass through L1, which keeps whole lines and those of local memory.
        if (!is_global_store || lines[at].words == ~0U)
            l1_.use(transfer.key).sectors |= sectors_of(lines[at].words);
        // Stores that the memory system cannot take yet block all later requests.
        pipe_.free_at = std::max(pipe_.free_at, sent.finished - 2 * gpu_.memory_latency_cycles);
    }
    return served;
}

Served NearMemory::serve(const Burst& burst, const TracedRequest& request, Requester& from,
                         double now) {
    if (request.space == StateSpace::global || request.space == StateSpace::local) {
        const auto lines = std::span(from.trace->lines).subspan(request.first_line, request.lines);
        return request.kind == AccessKind::load
                   ? load(burst, request.wavefronts, lines, from, now)
                   : store(burst, request.wavefronts, lines, from, now);
    }
    if (request.space == StateSpace::shared) {
        return request.kind == AccessKind::atomic
                   ? serve_shared_atomic(burst, request, from.block_slot, now)
                   : use_pipe(Limit::shared_memory, burst, request.wavefronts,
                              gpu_.shared_latency_cycles, now);
    }
    const double cycles = request.wavefronts * gpu_.constant_address_cycles;
    const double start = constants_.serve(now, cycles);
    const Limit unit =
        burst.last.action == Action::shuffle ? Limit::shared_memory : Limit::constant_memory;
    usage_.of(burst.line).units[index_of(unit)] += cycles;
    address_shares_[index_of(unit)] += cycles;
    return {start - pipe_queue_cycles, start, constants_.free_at + gpu_.constant_latency_cycles};
}

Served NearMemory::serve_untraced(const Burst& burst, Requester& from, double now) {
    const MachineInstruction& op = burst.last;
    if (op.action == Action::load_constant) return {now, now, now + gpu_.constant_latency_cycles};
    if (op.action == Action::shuffle) {
        return use_pipe(Limit::shared_memory, burst, 1, gpu_.shuffle_latency_cycles, now);
    }
    if (!op.is_local)
        return use_pipe(Limit::shared_memory, burst, 1, gpu_.shared_latency_cycles, now);
    const u16 count = std::max(op.bytes / bank_bytes, 1U);
    std::array<LineAccess, 4> lines;
    for (u32 at = 0; at < count; ++at) lines[at] = {spill_line + at, ~0U, local_memory};
    return op.action == Action::load
               ? load(burst, count, std::span(lines).first(count), from, now)
               : store(burst, count, std::span(lines).first(count), from, now);
}

Served NearMemory::serve_no_lane(const Burst& burst, double now) {
    if (burst.last.action == Action::load_constant) return {now, now, now};
    return use_pipe(burst.is_shared ? Limit::shared_memory : Limit::l1, burst, 1,
                    gpu_.shared_latency_cycles, now);
}

double NearMemory::finish() {
    const double end = far_.finish();
    // The pipe is one unit. It counts under the name of what uses it most.
    const std::size_t main_use = std::ranges::max_element(pipe_shares_) - pipe_shares_.begin();
    pipe_shares_[main_use] = pipe_.busy;

    for (std::size_t unit = 0; unit < unit_count; ++unit)
        usage_.own_busy[unit] += std::max(pipe_shares_[unit], address_shares_[unit]);
    return std::max(end, pipe_.free_at);
}

}  // namespace warpsim
