#include "sample/loop_shortener.hpp"

#include <algorithm>

#include "exec/registers.hpp"

namespace warpsim {
namespace {

// Of a whole block, in one pass through a loop.
constexpr double least_work_run = 500'000;
constexpr double least_work_left_out = 8'000'000;

s64 operand(const Step& step, unsigned index, unsigned lane) {
    const bool is_wide = step.op->in[index].kind == Reg::Kind::wide;
    const u64 bits = is_wide ? input<u64>(step, index)[lane] : input<u32>(step, index)[lane];
    // A counter that wraps round to zero is nearer to its end as a negative number.
    const u8 outcomes = step.op->comparison.outcomes & 7;
    const bool tests_equality =
        outcomes == Comparison::equal || outcomes == (Comparison::less | Comparison::greater);
    return static_cast<s64>(extend(tests_equality && !is_wide ? Type::int32 : step.op->type, bits));
}

s64 difference(s64 one, s64 other) {
    return static_cast<s64>(static_cast<u64>(one) - static_cast<u64>(other));
}

// The iterations until the lane's comparison has the other result. 0 if it never will.
s64 iterations_left(const Step& step, unsigned lane, s64 stride) {
    const auto holds = [&](s64 gap) {
        const u8 outcome = gap < 0   ? Comparison::less
                           : gap > 0 ? Comparison::greater
                                     : Comparison::equal;
        return (step.op->comparison.outcomes & outcome) != 0;
    };
    const s64 gap = difference(operand(step, 0, lane), operand(step, 1, lane));
    constexpr s64 largest = s64{1} << 60;
    if (gap <= -largest || gap >= largest || stride <= -largest || stride >= largest) return 0;
    const s64 near = -gap / stride;
    for (const s64 count : {near, near + 1}) {
        if (count > 0 && holds(gap + count * stride) != holds(gap)) return count;
    }
    return 0;
}

}  // namespace

double LoopShortener::on_exit_test(const Step& step, u32 loop, double work) {
    const std::size_t warps = step.block().warps.size();
    passes_.resize(warps);
    left_out_.resize(warps);
    std::vector<Pass>& own = passes_[step.warp->index];
    if (loop >= own.size()) own.resize(loop + 1);
    double& left_out = left_out_[step.warp->index];
    Pass& pass = own[loop];

    const unsigned leader = first_lane(step.lanes);
    const std::array operands = {operand(step, 0, leader), operand(step, 1, leader)};
    const std::array strides = {difference(operands[0], pass.operands[0]),
                                difference(operands[1], pass.operands[1])};
    const u64 barriers_in_iteration = barriers_ - std::exchange(pass.barriers, barriers_);
    pass.operands = operands;
    if (strides != pass.strides || (strides[0] == 0) == (strides[1] == 0)) {
        pass = {operands, strides, 0, barriers_, work, left_out};
        return 0;
    }
    const double each = (work - pass.first_work) / static_cast<double>(++pass.iterations);
    const unsigned moving = strides[0] != 0 ? 0 : 1;
    const s64 stride = difference(strides[0], strides[1]);

    const double run =
        (work - pass.first_work - (left_out - pass.first_left_out)) * static_cast<double>(warps);
    bool ends =
        run > least_work_run && each * static_cast<double>(iterations_left(step, leader, stride)) *
                                        static_cast<double>(warps) >
                                    (has_shortened_ ? least_work_run : least_work_left_out);
    // The checks would find faults in what is left out. They stop before the next time slice.
    if (ends) step.grid->checked_steps = 0;
    ends = ends && step.grid->has_dropped_checks;
    if (barriers_in_iteration > 0) {
        u64& last = last_barrier_[loop];
        if (ends && last < barriers_) last = barriers_ + 2 * barriers_in_iteration;
        ends = last == barriers_;
    }
    if (!ends) return 0;

    Lanes<u64> values = read_any(step, step.op->in[moving]);
    s64 most = 0;
    for (const unsigned lane : each_lane(step.lanes)) {
        const s64 left = iterations_left(step, lane, stride);
        values[lane] += left * strides[moving];
        most = std::max(most, left);
    }
    write_any(step, step.op->in[moving], values);
    has_shortened_ = true;
    left_out += each * static_cast<double>(most);
    return each * static_cast<double>(most);
}

}  // namespace warpsim
