// A multiprocessor's load and store unit, with its L1 cache, shared memory and constant cache.
#pragma once

#include "replay/far_memory.hpp"
#include "replay/lowering.hpp"

namespace warpsim {

struct Requester {
    const WarpTrace* trace = nullptr;
    u32 block_slot = 0;
    u32 warp_slot = 0;
    u32 copy = 0;
    std::span<const LineAccess> last_store{};  // If it has not loaded since.
};

struct Served {
    double accepted = 0;  // The warp may issue its next instruction.
    double sent = 0;      // The instruction's operands have been read.
    double done = 0;      // Its result is there.
};

class NearMemory {
public:
    NearMemory(const Gpu& gpu, double l1_bytes, double l2_bytes, double sharers, unsigned warps,
               const std::vector<BufferTraffic>& traffic, Usage& usage);

    Served serve(const Burst& burst, const TracedRequest& request, Requester& from, double now);

    // For an instruction that a trace has no request for: a shuffle, a spill or a kernel's
    // parameter.
    Served serve_untraced(const Burst& burst, Requester& from, double now);

    // An instruction that no lane executes still takes a turn in the pipe.
    Served serve_no_lane(const Burst& burst, double now);

    // Adds the busy times to the usage, and returns when the last queue is empty.
    double finish();

private:
    Served use_pipe(Limit unit, const Burst& burst, double cycles, double latency, double now);
    Served serve_shared_atomic(const Burst& burst, const TracedRequest& request, u32 slot,
                               double now);
    Served load(const Burst& burst, double wavefronts, std::span<const LineAccess> lines,
                Requester& from, double now);
    Served store(const Burst& burst, double wavefronts, std::span<const LineAccess> lines,
                 Requester& from, double now);  // Or an atomic.
    Transfer transfer_of(const Burst& burst, std::span<const LineAccess> lines, std::size_t at,
                         const Requester& from);
    bool merges(std::span<const LineAccess> lines, const Requester& from);

    const Gpu& gpu_;
    const std::vector<BufferTraffic>& traffic_;
    BufferTraffic local_traffic_;
    Usage& usage_;
    FarMemory far_;
    Cache l1_;
    double crowding_;  // The share of the schedulers that are likely to store at the same time.
    double merge_chances_ = 0;
    Queue pipe_;  // L1, shared memory and shuffles take turns in it.
    Queue constants_;
    Usage::Units pipe_shares_{};
    Usage::Units address_shares_{};
    std::unordered_map<u64, Queue> shared_words_;
};

}  // namespace warpsim
