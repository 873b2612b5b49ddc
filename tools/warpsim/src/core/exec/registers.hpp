// Reads and writes a register of all lanes at once.
#pragma once

#include <bit>
#include <cstring>
#include <type_traits>

#include "exec/state.hpp"

namespace warpsim {

// What holds one lane's value of type T.
template <class T>
using Word = std::conditional_t<sizeof(T) == 8, u64, u32>;

template <class T>
constexpr T from_word(Word<T> word) {
    if constexpr (std::is_floating_point_v<T>) {
        return std::bit_cast<T>(word);
    } else {
        return static_cast<T>(word);
    }
}

template <class T>
constexpr Word<T> to_word(T value) {
    if constexpr (std::is_floating_point_v<T>) {
        return std::bit_cast<Word<T>>(value);
    } else {
        return static_cast<Word<T>>(value);
    }
}

// Slots are viewed as 32-bit or 64-bit lanes, which is why warpsim is built without strict
// aliasing.
template <class W>
W* words(Frame& frame, Reg reg) {
    return reinterpret_cast<W*>(frame.slots.data() + reg.slot);
}

template <class W>
const W* input(const Step& step, unsigned index) {
    return words<W>(*step.frame, step.op->in[index]);
}

inline LaneMask predicate(const Step& step, Reg reg) { return *words<u32>(*step.frame, reg); }

inline void set_predicate(const Step& step, Reg reg, LaneMask value) {
    LaneMask& held = *words<u32>(*step.frame, reg);
    held = (held & ~step.lanes) | (value & step.lanes);
}

// Changes the running lanes alone.
template <class W>
void commit(const Step& step, Reg reg, const Lanes<W>& values) {
    W* held = words<W>(*step.frame, reg);
    const LaneMask lanes = step.lanes;
    if (lanes == all_lanes) {
        for (unsigned lane = 0; lane < warp_size; ++lane) held[lane] = values[lane];
        return;
    }
    for (unsigned lane = 0; lane < warp_size; ++lane) {
        const W keep = has_lane(lanes, lane) ? 0 : ~W{0};
        held[lane] = (held[lane] & keep) | (values[lane] & ~keep);
    }
}

// Any kind of register as 64-bit values, extended by zeros; a predicate as 0 or 1.
inline Lanes<u64> read_any(const Step& step, Reg reg) {
    Lanes<u64> values;
    const u32* narrow = words<u32>(*step.frame, reg);
    if (reg.kind == Reg::Kind::wide) {
        std::memcpy(values.data(), narrow, sizeof values);
    } else if (reg.kind == Reg::Kind::narrow) {
        for (unsigned lane = 0; lane < warp_size; ++lane) values[lane] = narrow[lane];
    } else {
        for (unsigned lane = 0; lane < warp_size; ++lane) values[lane] = *narrow >> lane & 1;
    }
    return values;
}

void write_any(const Step& step, Reg reg, const Lanes<u64>& values);
void write_same(const Step& step, Reg reg, u64 value);

}  // namespace warpsim
