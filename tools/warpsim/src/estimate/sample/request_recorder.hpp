// Turns the addresses of a warp's request into what the memory system has to do for it.
#pragma once

#include <unordered_map>

#include "observers/request_cost.hpp"
#include "sample/trace.hpp"

namespace warpsim {

class RequestRecorder {
public:
    // Notes that the launch uses the access's buffer, if it is in global memory.
    u16 note_buffer(const Access& access);

    // Adds the access to the warp's last request. `machine_bytes` is its width in the machine code.
    void add(const Access& access, u16 buffer, unsigned machine_bytes, WarpTrace& warp);

    std::vector<TracedBuffer> buffers;

private:
    unsigned bank_wavefronts(const Access& access, unsigned bytes, bool merges_lanes);

    std::unordered_map<const Region*, u16> indices_;
    const Region* last_region_ = nullptr;
    u16 last_index_ = 0;
    CostCache costs_;
};

}  // namespace warpsim
