// Who last touched each word of memory, in 12 bytes a word.
#pragma once

#include <algorithm>
#include <vector>

#include "exec/grid.hpp"

namespace warpsim {

// What one warp did at one line between two synchronisations.
struct AccessRecord {
    u32 block = 0;
    u32 time = 0;
    LineId line = 0;
    u8 warp = 0;
    AccessKind kind = AccessKind::load;
    bool is_strong = false;  // Atomic, or volatile in global memory.
    bool block_scope : 1 = false;
    bool compares : 1 = false;

    bool operator==(const AccessRecord&) const = default;
};

// A record's number and a lane. Numbers only grow, so raising a threshold clears the log.
using AccessId = u32;
constexpr unsigned id_lane_bits = 5;
constexpr AccessId saturated = 1U << 31;  // On `second`: no further read needs recording.

struct ShadowCell {
    AccessId write = 0;  // The last plain one.
    AccessId first = 0;  // Two accesses since, which are unordered and as far apart as any were.
    AccessId second = 0;
};

class AccessLog {
public:
    [[nodiscard]] AccessId oldest() const { return base_ << id_lane_bits; }
    [[nodiscard]] u32 generation() const { return generation_; }
    [[nodiscard]] std::size_t size() const { return records_.size(); }
    const AccessRecord& operator[](AccessId id) const {
        return records_[((id & ~saturated) >> id_lane_bits) - base_];
    }

    void clear() {
        base_ += records_.size();
        records_.clear();
        if (base_ < most_records) return;
        base_ = 1;
        ++generation_;
    }

    // The id of lane 0. A warp's recent records are near the end, unless others ran in between.
    AccessId id_for(const AccessRecord& record, std::size_t capacity) {
        for (std::size_t index = records_.size(); index > 0 && index + 16 > records_.size();
             --index) {
            const AccessRecord& recent = records_[index - 1];
            if (recent.warp != record.warp || recent.time != record.time) break;
            if (recent == record) return (base_ + index - 1) << id_lane_bits;
        }
        if (records_.size() >= std::min<std::size_t>(capacity, most_records)) clear();
        records_.push_back(record);
        return (base_ + records_.size() - 1) << id_lane_bits;
    }

private:
    static constexpr u32 most_records = (saturated >> id_lane_bits) / 2;

    std::vector<AccessRecord> records_;
    u32 base_ = 1;
    u32 generation_ = 1;  // Changes when numbers start again, which invalidates every cell.
};

// A cell for each word of a region, or for each half or byte once something so small is accessed.
struct ShadowMemory {
    Zeroed<ShadowCell> cells;
    unsigned shift = 2;
    u32 generation = 0;

    void prepare(const Access& access, const AccessLog& log) {
        const unsigned wanted = std::min<unsigned>(shift, std::countr_zero(access.request->bytes));
        if (generation == log.generation() && wanted == shift) return;
        // A launch with few threads for its buffer may touch only a word here and there.
        const LaunchSetup& setup = access.step->grid->setup;
        const u64 bytes = access.region().bytes;
        const bool is_dense = setup.grid.volume() * setup.block.volume() >= bytes / 1024;
        Zeroed<ShadowCell> finer((bytes >> wanted) + 4, is_dense);
        const std::size_t pieces = std::size_t{1} << (shift - wanted);
        for (std::size_t index = 0; generation == log.generation() && index <= bytes >> shift;
             ++index) {
            const ShadowCell& cell = cells[index];
            if (std::max({cell.write, cell.first, cell.second}) >= log.oldest())
                std::fill_n(&finer[index * pieces], pieces, cell);
        }
        cells = std::move(finer);
        shift = wanted;
        generation = log.generation();
    }
};

}  // namespace warpsim
