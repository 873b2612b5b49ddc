#include "exec/registers.hpp"

namespace warpsim {

void write_any(const Step& step, Reg reg, const Lanes<u64>& values) {
    if (reg.kind == Reg::Kind::wide) {
        commit(step, reg, values);
    } else if (reg.kind == Reg::Kind::narrow) {
        Lanes<u32> narrow;
        for (unsigned lane = 0; lane < warp_size; ++lane) narrow[lane] = values[lane];
        commit(step, reg, narrow);
    } else {
        set_predicate(step, reg, lanes_where([&](unsigned lane) { return values[lane] != 0; }));
    }
}

void write_same(const Step& step, Reg reg, u64 value) {
    Lanes<u64> values;
    values.fill(value);
    write_any(step, reg, values);
}

}  // namespace warpsim
