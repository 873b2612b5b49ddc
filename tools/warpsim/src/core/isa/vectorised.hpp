// Handlers for the common instructions: one loop over all 32 lanes, idle ones too.
#pragma once

#include <utility>

#include "exec/registers.hpp"
#include "isa/decoder.hpp"

namespace warpsim {

template <class Operation, class Result, class... Inputs, std::size_t... index>
void run_over_lanes(Step& step, std::index_sequence<index...> /*inputs*/) {
    const std::array<const void*, sizeof...(Inputs)> sources = {input<u32>(step, index)...};
    const auto at = [&](unsigned lane) {
        return static_cast<Result>(Operation{}(
            from_word<Inputs>(static_cast<const Word<Inputs>*>(sources[index])[lane])...));
    };
    if constexpr (std::is_same_v<Result, bool>) {
        set_predicate(step, step.op->out[0], lanes_where(at));
    } else {
        Lanes<Word<Result>> results;
        for (unsigned lane = 0; lane < warp_size; ++lane) results[lane] = to_word(at(lane));
        commit(step, step.op->out[0], results);
    }
}

// `Operation` must be harmless on any bits, since idle lanes hold anything.
template <class Result, class... Inputs, class Operation>
void vectorise(Decoder& decoder, Operation /*stateless*/) {
    decoder.prefer(
        [](Step& step) {
            run_over_lanes<Operation, Result, Inputs...>(step,
                                                         std::index_sequence_for<Inputs...>{});
        },
        {sizeof(Result), sizeof(Inputs)...});
}

// Calls `with` on a zero of the unsigned type that holds the instruction's type.
template <class With>
void by_width(const Decoder& decoder, With with) {
    if (size_of(decoder.op.type) == 8) {
        with(u64{});
    } else {
        with(u32{});
    }
}

// The same, with its sign, for 32-bit and 64-bit integers alone.
template <class With>
void by_integer_type(const Decoder& decoder, With with) {
    const Type type = decoder.op.type;
    if (type == Type::int32) with(s32{});
    if (type == Type::int64) with(s64{});
    if (type == Type::uint32 || type == Type::b32) with(u32{});
    if (type == Type::uint64 || type == Type::b64) with(u64{});
}

template <class With>
void by_float_type(const Decoder& decoder, With with) {
    if (decoder.op.type == Type::f32) with(float{});
    if (decoder.op.type == Type::f64) with(double{});
}

}  // namespace warpsim
