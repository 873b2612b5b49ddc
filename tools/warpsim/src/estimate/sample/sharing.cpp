#include "sample/sharing.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>
#include <utility>

namespace warpsim {
namespace {

// What the sample shows of one buffer's reads or writes. All sizes are in pieces.
class Census {
public:
    Census(u64 bytes, u32 piece, double grid_blocks)
        : piece_bytes(piece), grid_blocks_(grid_blocks), pieces_(bytes / piece + 4) {}

    void add(u32 piece, u32 block, const BlockTrace& trace) {
        if (last_user_.size() == 0) {
            last_user_ = Zeroed<u32>(pieces_, false);
            users = Zeroed<u8>(pieces_, false);
        }
        if (std::exchange(last_user_[piece], block + 1) == block + 1) return;
        if (block == 0) of_first_block_.push_back(piece);
        low_ = std::min(low_, piece);
        high_ = std::max(high_, piece);
        if (trace.is_neighbour) return;
        ++uses_;
        block_low_ = std::min(block_low_, piece);
        block_high_ = std::max(block_high_, piece);
        u8& count = users[piece];
        if (count < with_users_.size()) --with_users_[count];
        count += count < 255 ? 1 : 0;
        if (count < with_users_.size()) ++with_users_[count];
    }

    // A warp's first request to the buffer.
    void add_opening(u32 first_line, double lines) {
        opening_pieces_ += lines * line_bytes / piece_bytes;
        opening_lines_.insert(first_line);
    }

    // The share of the buffer that the first wave fetches at once, before its blocks walk through
    // it. That happens where each thread loads its own element, and then those of all the others.
    [[nodiscard]] double loaded_at_start(double wave) const {
        const double opening = opening_pieces_ / blocks_;
        const bool differs = static_cast<double>(opening_lines_.size()) >= blocks_ && blocks_ > 1;
        return differs && 4 * opening < per_block() ? std::min(wave * opening / extent(), 1.0) : 0;
    }

    void end_block(u32 block, const BlockTrace& trace) {
        if (trace.is_neighbour) {
            for (const u32 piece : of_first_block_) {
                if (last_user_[piece] == block + 1) of_neighbours_.push_back(piece);
            }
            return;
        }
        ++blocks_;
        if (block_low_ <= block_high_) widest_ = std::max(widest_, block_high_ - block_low_ + 1.0);
        block_low_ = ~0U;
        block_high_ = 0;
    }

    [[nodiscard]] bool is_used() const { return uses_ > 0; }
    [[nodiscard]] double per_block() const { return uses_ / blocks_; }
    [[nodiscard]] double span_of_block() const { return widest_; }
    [[nodiscard]] double seen() const { return -with_users_[0]; }
    [[nodiscard]] double seen_once() const { return with_users_[1]; }
    [[nodiscard]] double seen_twice() const { return with_users_[2]; }
    [[nodiscard]] double uses() const { return uses_; }

    // The range that the whole grid uses. The sample's ends lie a little inside it, unless its
    // blocks
    // took the next free places, as from a counter.
    [[nodiscard]] double extent() const {
        const double range = high_ - low_ + 1.0;
        if (2 * seen() > range && seen_once() > 0.8 * uses_ && blocks_ > 1) {
            return std::min(std::max(range, seen() * grid_blocks_ / blocks_),
                            static_cast<double>(pieces_));
        }
        const double beyond = (range - widest_) * 2 / std::max(blocks_ - 1, 1.0);
        return std::min(range + beyond, static_cast<double>(pieces_));
    }

    // The share of the first block's pieces that a neighbour uses too. Pieces that many other
    // blocks use say nothing about neighbours, unless nearly all are such.
    [[nodiscard]] double shared_with_neighbours() {
        std::ranges::sort(of_neighbours_);
        of_neighbours_.erase(std::unique(of_neighbours_.begin(), of_neighbours_.end()),
                             of_neighbours_.end());
        const auto rare = [&](const std::vector<u32>& pieces) {
            return std::ranges::count_if(pieces, [&](u32 piece) { return users[piece] <= 2; });
        };
        const auto all = std::max<s64>(std::ssize(of_first_block_), 1);
        return 10 * rare(of_first_block_) > all
                   ? static_cast<double>(rare(of_neighbours_)) /
                         static_cast<double>(rare(of_first_block_))
                   : static_cast<double>(of_neighbours_.size()) / static_cast<double>(all);
    }

    double piece_bytes;
    Zeroed<u8> users;

private:
    double grid_blocks_;
    u64 pieces_;
    Zeroed<u32> last_user_;
    std::vector<u32> of_first_block_;
    std::vector<u32> of_neighbours_;
    std::array<double, 3> with_users_{};  // How many pieces have 0, 1 and 2. The first starts at 0.
    std::set<u32> opening_lines_;
    double opening_pieces_ = 0;
    double uses_ = 0;
    double blocks_ = 0;
    double widest_ = 0;
    u32 low_ = ~0U;
    u32 high_ = 0;
    u32 block_low_ = ~0U;
    u32 block_high_ = 0;
};

// Two for each buffer: its reads, and then its writes.
std::vector<Census> take_census(const std::vector<BlockTrace>& sample,
                                const std::vector<TracedBuffer>& buffers, double blocks) {
    std::vector<Census> all;
    for (const TracedBuffer& buffer : buffers) {
        all.emplace_back(buffer.bytes, line_bytes / 2, blocks);
        all.emplace_back(buffer.bytes, line_bytes, blocks);
    }
    for (u32 block = 0; block < sample.size(); ++block) {
        const BlockTrace& trace = sample[block];
        for (const WarpTrace& warp : trace.warps) {
            std::vector<bool> has_read(buffers.size());
            for (const TracedRequest& request : warp.requests) {
                if (request.space != StateSpace::global) continue;
                if (const LineAccess& first = warp.lines[request.first_line];
                    request.kind == AccessKind::load && !has_read[first.buffer]) {
                    has_read[first.buffer] = true;
                    all[2 * first.buffer].add_opening(first.line, request.lines);
                }
                for (const LineAccess& line :
                     std::span(warp.lines).subspan(request.first_line, request.lines)) {
                    Census& reads = all[2 * line.buffer];
                    if (request.kind != AccessKind::load) {
                        all[2 * line.buffer + 1].add(line.line, block, trace);
                    }
                    if (request.kind == AccessKind::store) continue;
                    if ((line.words & 0xFFFF) != 0) reads.add(2 * line.line, block, trace);
                    if ((line.words >> 16) != 0) reads.add(2 * line.line + 1, block, trace);
                }
            }
        }
        for (Census& census : all) census.end_block(block, trace);
    }
    return all;
}

// The pieces that this many consecutive blocks of the grid use.
double footprint(const Census& census, double window, double blocks) {
    const double drift = (census.extent() - census.span_of_block()) / std::max(blocks - 1, 1.0);
    return std::min(window * census.per_block(), census.span_of_block() + (window - 1) * drift);
}

// For random accesses, the sample is like any short period of the whole launch. The share of uses
// that find a piece which no other one did is the miss rate of a cache that holds all that was seen
// (Good and Turing's estimate). It falls in a straight line, to zero if the cache holds everything.
double random_misses(const Census& census, double uses, double capacity) {
    const double unseen = std::max(census.extent() - census.seen(), 1.0);
    const double rate = census.seen_once() / census.uses();
    const double room = capacity - census.seen();
    const double later = std::max(uses - census.uses(), 0.0);
    const double first_uses = census.seen() + std::min(unseen, later * rate);
    if (room >= unseen || first_uses <= capacity) return first_uses;
    const double until_full = room > 0 ? -std::log(1 - room / unseen) * unseen / rate : 0;
    return std::max(first_uses,
                    std::max(capacity, census.seen()) +
                        (later - until_full) * std::min(rate * (1 - room / unseen), 1.0));
}

}  // namespace

std::vector<BufferTraffic> find_sharing(const std::vector<BlockTrace>& sample,
                                        const std::vector<TracedBuffer>& buffers, double blocks,
                                        double resident_blocks, const Gpu& gpu) {
    std::vector<Census> all = take_census(sample, buffers, blocks);
    const double wave = std::min(resident_blocks, blocks);
    const double waves = blocks / wave;
    double wave_bytes = 0;
    for (const Census& census : all) {
        if (census.is_used()) wave_bytes += footprint(census, wave, blocks) * census.piece_bytes;
    }
    std::vector<BufferTraffic> traffic(buffers.size());
    for (std::size_t index = 0; index < all.size(); ++index) {
        Census& census = all[index];
        const RegionKind kind = buffers[index / 2].kind;
        traffic[index / 2].is_host_memory =
            kind == RegionKind::pinned || kind == RegionKind::registered;
        if (!census.is_used()) continue;
        Traffic& result = index % 2 == 0 ? traffic[index / 2].reads : traffic[index / 2].writes;
        const double uses = blocks * census.per_block();
        const double of_wave = footprint(census, wave, blocks);
        const double near = census.shared_with_neighbours();
        const bool is_random =
            near < 0.1 && census.seen_twice() >= 8 &&
            census.span_of_block() * census.piece_bytes > gpu.l2_common_bytes / 4;
        double misses = std::min(uses, census.extent());
        double candidates = uses;
        if (is_random) {
            // An atomic's reads and writes are the same lines, and do not compete for the cache.
            const Census& other = all[index ^ 1];
            const double rivals =
                wave_bytes -
                (other.is_used() ? footprint(other, wave, blocks) * other.piece_bytes : 0);
            misses = random_misses(census, uses, gpu.l2_common_bytes * of_wave / rivals);
            candidates *= (census.seen_once() + 2 * census.seen_twice()) / census.uses();

        } else if (wave_bytes > gpu.l2_private_bytes()) {
            misses = std::clamp(waves * of_wave, misses, uses);
        }
        result.miss_chance = std::min(misses / candidates, 1.0);
        const double new_in_wave = std::min(misses / (waves * of_wave), 1.0);
        result.wait_chance =
            result.miss_chance + near * std::max(new_in_wave - result.miss_chance, 0.0) *
                                     (1 - census.loaded_at_start(wave));
        result.is_same_in_all_blocks = census.extent() < 1.1 * census.per_block() + 4;
        result.bytes = misses * census.piece_bytes;
        result.is_random = is_random;
        result.users = std::move(census.users);
        result.blocks_per_user = blocks / static_cast<double>(sample.size());
    }
    return traffic;
}

}  // namespace warpsim
