// Takes a warp's addresses to the bytes that they name, and tells the observers.
#pragma once

#include <span>
#include <string_view>

#include "exec/state.hpp"

namespace warpsim {

// One warp's memory instruction.
struct Request {
    AccessKind kind = AccessKind::load;
    StateSpace space = StateSpace::generic;
    unsigned bytes = 0;  // For each lane; a power of two.
    LaneMask lanes = 0;
    LineId line = 0;
    std::span<const Reg> values;     // The registers that it fills or stores, in equal pieces.
    bool is_counted = true;          // False for traffic that a GPU would not have.
    bool is_placeholder = false;     // A store that claims its bytes and gives them no value yet.
    bool compares = false;           // A compare-and-swap.
    bool ignores_old_value = false;  // An exchange.
    Lanes<u64> addresses;
};

// A buffer, variable or stack object: what an address must stay inside.
struct Object {
    Region* region = nullptr;
    u64 base = 0;
    u64 bytes = 0;
    u32 offset = 0;                     // Where it starts in the region.
    const std::string* name = nullptr;  // Of a shared variable.
};

// Those lanes of a request that fall properly inside one object. Usually that is all of them.
struct Access : MemoryAccess {
    const Step* step = nullptr;
    const Request* request = nullptr;
    Object object;
    Lanes<u32> offsets;  // In the region. Idle lanes repeat the offset of a running one.

    [[nodiscard]] Region& region() const { return *object.region; }
};

struct BadAccess {
    enum class Reason : u8 { outside, misaligned, freed, wild, read_only };
    const Step* step = nullptr;
    const Request* request = nullptr;
    Reason reason = Reason::wild;
    Object object;  // The one that was probably meant, unless the address is wild.
    LaneMask lanes = 0;
};

// Finds the next part of `request` among the `remaining` lanes and takes its lanes out of them.
// Lanes with bad addresses are reported and dropped; if a GPU would trap, this throws KernelError.
bool next_part(const Request& request, LaneMask& remaining, Access& access);

// Calls `transfer` for each part, after the observers have seen it.
template <class Transfer>
void perform(const Step& step, const Request& request, Transfer transfer) {
    Access access;
    access.step = &step;
    access.request = &request;
    for (LaneMask remaining = request.lanes; next_part(request, remaining, access);) {
        transfer(access);
        access.is_first_part = false;
    }
}

// The request of a memory instruction, whose address is in[0] plus its offset.
Request request_of(const Step& step, AccessKind kind, unsigned bytes);

// For instructions that do not map onto registers one to one. Up to 8 bytes a lane.
Lanes<u64> load_values(const Step& step, const Request& request);
void store_values(const Step& step, const Request& request, const Lanes<u64>& values);

// One lane's bytes, unobserved. Empty if the address is bad; otherwise up to the object's end.
std::span<u8> peek(const Step& step, unsigned lane, u64 address);

}  // namespace warpsim
