#include "sample/request_recorder.hpp"

#include <algorithm>

#include "memory/addresses.hpp"

namespace warpsim {
namespace {

constexpr u32 words_per_line = line_bytes / bank_bytes;
constexpr u32 words_per_sector = sector_bytes / bank_bytes;

// L1 looks up one line in each of its four banks of tags in a cycle. The hash is not published.
// This one spreads the lines of any regular stride, as the GPU's does.
unsigned tag_bank(u32 line) {
    for (const unsigned shift : {16, 8, 4, 2}) line ^= line >> shift;
    return line % 4;
}

LineAccess& new_line(WarpTrace& warp, u16 buffer, u32 line) {
    ++warp.requests.back().lines;
    return warp.lines.emplace_back(LineAccess{.line = line, .buffer = buffer});
}

LineAccess& line_in(WarpTrace& warp, u16 buffer, u32 line) {
    for (std::size_t at = warp.lines.size(); at-- > warp.requests.back().first_line;) {
        if (warp.lines[at].line == line && warp.lines[at].buffer == buffer) return warp.lines[at];
    }
    return new_line(warp, buffer, line);
}

unsigned lanes_at(const Access& access, u32 offset) {
    return lane_count(access.lanes &
                      lanes_where([&](unsigned lane) { return access.offsets[lane] == offset; }));
}

// Returns the cycles that the tags take.
unsigned add_global_lines(const Access& access, u16 buffer, WarpTrace& warp) {
    const u32 misalignment = access.region().base % line_bytes;
    const u32 words = low_bits(std::max(access.request->bytes / bank_bytes, 1U));
    const bool is_first = warp.requests.back().lines == 0;
    std::array<unsigned, 4> tags{};
    for (LaneMask rest = access.lanes; rest != 0;) {
        const u32 line = (access.offsets[first_lane(rest)] + misalignment) / line_bytes;
        const LaneMask here = rest & lanes_where([&](unsigned lane) {
                                  return (access.offsets[lane] + misalignment) / line_bytes == line;
                              });
        rest &= ~here;
        ++tags[tag_bank(line)];
        LineAccess& used = is_first ? new_line(warp, buffer, line) : line_in(warp, buffer, line);
        std::array<u8, 4> passes{};
        for (const unsigned lane : each_lane(here)) {
            const u32 word = (access.offsets[lane] + misalignment) / bank_bytes % words_per_line;
            used.words |= words << word;
            if (access.request->kind != AccessKind::atomic) continue;
            u8& most = passes[word / words_per_sector];
            most = std::max<u8>(most, lanes_at(access, access.offsets[lane]));
        }
        for (const u8 count : passes) {
            used.passes += count;
            used.depth = std::max(used.depth, count);
        }
    }
    return std::ranges::max(tags);
}

// On a GPU, a line of local memory holds the same word of all 32 lanes.
void add_local_lines(const Access& access, WarpTrace& warp) {
    for (const unsigned lane : each_lane(access.lanes)) {
        const u32 word = address::not_interleaved(access.offsets[lane]) / bank_bytes;
        for (u32 next = 0; next * bank_bytes < access.request->bytes; ++next) {
            line_in(warp, local_memory, word + next).words |= lane_bit[lane];
        }
    }
}

void count_shared_atomic(const Access& access, TracedRequest& request) {
    std::array<u8, bank_count> in_bank{};
    for (const unsigned lane : each_lane(access.lanes)) {
        const u32 word = access.offsets[lane] / bank_bytes;
        request.lanes_in_bank = std::max(request.lanes_in_bank, ++in_bank[word % bank_count]);
        if (const unsigned same = lanes_at(access, access.offsets[lane]);
            same > request.lanes_at_word) {
            request.lanes_at_word = same;
            request.shared_word = word;
        }
    }
}

}  // namespace

u16 RequestRecorder::note_buffer(const Access& access) {
    Region& region = access.region();
    if (region.space != StateSpace::global) return local_memory;
    if (&region != last_region_) {
        // Past the limit, the blocks of a kernel's own heap count as one buffer.
        const auto index =
            static_cast<u16>(std::min<std::size_t>(buffers.size(), local_memory - 1));
        last_index_ = indices_.try_emplace(&region, index).first->second;
        last_region_ = &region;
        if (last_index_ == buffers.size()) {
            buffers.push_back(
                {.region = &region, .was_incomplete = region.is_incomplete, .kind = region.kind});
        }
        buffers[last_index_].bytes = std::max(buffers[last_index_].bytes, region.bytes);
    }
    TracedBuffer& buffer = buffers[last_index_];
    (access.request->kind == AccessKind::load ? buffer.is_read : buffer.is_written) = true;
    return last_index_;
}

unsigned RequestRecorder::bank_wavefronts(const Access& access, unsigned bytes, bool merges_lanes) {
    Lanes<u32> offsets = access.offsets;
    for (u32& offset : offsets) offset &= ~(bytes - 1);
    return costs_.find(access, offsets, bank_bytes,
                       [&] { return wavefronts(offsets, access.lanes, bytes, !merges_lanes); });
}

void RequestRecorder::add(const Access& access, u16 buffer, unsigned machine_bytes,
                          WarpTrace& warp) {
    TracedRequest& request = warp.requests.back();
    const unsigned bytes = access.request->bytes;
    unsigned cycles = 0;
    if (request.space == StateSpace::shared) {
        const bool is_fragment = access.step->op->needs_whole_warp;
        cycles = bank_wavefronts(access, is_fragment ? bytes : std::max(bytes, machine_bytes),
                                 request.kind == AccessKind::load);
        if (request.kind == AccessKind::atomic) count_shared_atomic(access, request);
    } else if (request.space == StateSpace::global) {
        // L1 keeps its data in the same banks as shared memory.
        cycles =
            std::max(add_global_lines(access, buffer, warp), bank_wavefronts(access, bytes, false));
    } else if (request.space == StateSpace::local) {
        const u16 before = request.lines;
        add_local_lines(access, warp);
        cycles = std::max((request.lines - before + 3) / 4U, bytes / bank_bytes);
    } else {
        cycles = distinct_pieces(access.offsets, access.lanes, 0);
    }
    request.wavefronts += std::max(cycles, 1U);
}

}  // namespace warpsim
