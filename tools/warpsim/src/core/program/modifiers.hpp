// The modifiers of PTX instructions, decoded. Enumerators are in the order that decoders list them.
#pragma once

#include "ptx/types.hpp"

namespace warpsim {

enum class Rounding : u8 { nearest, zero, down, up, nearest_away };

// How a memory access takes part in synchronisation.
enum class Order : u8 { weak, is_volatile, relaxed, acquire, release, acquire_release };

// setp, set and slct.
struct Comparison {
    enum Outcome : u8 { less = 1, equal = 2, greater = 4, unordered = 8 };
    enum class Logic : u8 { none, conjunction, disjunction, exclusive };
    u8 outcomes = 0;            // The set of those that make it true.
    Logic logic = Logic::none;  // Combines the result with a third operand.
};

// mul, mad and dp2a.
struct Product {
    enum class Part : u8 { low, high, wide };
    Part part = Part::low;  // Of the product. For dp2a, of the second operand.
    bool is_24_bit = false;
};

struct BitModifiers {
    bool clamps = false;              // .clamp, as opposed to .wrap
    bool shifts_left = false;         // shf.l
    bool gives_shift_amount = false;  // bfind.shiftamt
};

struct MinMax {
    bool keeps_nan = false;        // .NaN
    bool uses_magnitudes = false;  // .xorsign.abs
};

// testp
enum class FloatClass : u8 { finite, infinite, number, not_a_number, normal, subnormal };

enum class AtomicOperation : u8 {
    add,
    exchange,
    compare_and_swap,
    minimum,
    maximum,
    increment,
    decrement,
    bit_and,
    bit_or,
    bit_xor
};

enum class BarrierMode : u8 { sync, arrive, count, all, any };

struct MbarrierMode {
    bool drops = false;         // arrive_drop
    bool tests_parity = false;  // .parity
};

struct CollectiveMode {
    enum class Shuffle : u8 { up, down, butterfly, indexed };
    enum class Vote : u8 { ballot, any, all, uniform };
    enum class Reduction : u8 { add, minimum, maximum, bit_and, bit_or, bit_xor };
    Shuffle shuffle = Shuffle::up;
    Vote vote = Vote::ballot;
    Reduction reduction = Reduction::add;
    bool matches_all = false;

    bool operator==(const CollectiveMode&) const = default;
};

// wmma, mma and ldmatrix.
struct MatrixForm {
    enum class Operand : u8 { a, b, c };
    u8 m = 0;
    u8 n = 0;
    u8 k = 0;
    Operand operand = Operand::a;  // The one that is loaded or stored.
    bool column_major = false;     // Also ldmatrix.trans.
    Type b_type = Type::f16;
    Type c_type = Type::f16;
    u16 first_of_b = 0;  // Where the registers of B and C start among a multiply's inputs.
    u16 first_of_c = 0;
};

// cp.async
struct AsyncForm {
    u32 bytes = 0;
    s32 source_offset = 0;  // Added to the address in in[1].
    u32 minimum_age = 0;    // A wait completes the copies that this many commits have followed.
};

// The variable on the stack whose address an instruction takes.
struct FrameObject {
    u32 offset = 0;
    u32 bytes = 0;
};

// For tables that have an entry for each enumerator.
template <class Enum>
constexpr std::size_t index_of(Enum value) {
    return static_cast<std::size_t>(value);
}

}  // namespace warpsim
