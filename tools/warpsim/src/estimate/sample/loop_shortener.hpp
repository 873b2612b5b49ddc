// Ends a very long counted loop early, and works out how much was left. That is how a single block
// that does all the work of a large launch is sampled.
#pragma once

#include <map>

#include "code/ptx_outline.hpp"

namespace warpsim {

// For one block.
class LoopShortener {
public:
    // Before a warp runs the comparison that decides a loop's only exit. `work` is all that the
    // warp has done or left out. Returns the work that it leaves out now.
    double on_exit_test(const Step& step, u32 loop, double work);

    void on_barrier() { ++barriers_; }

private:
    // One warp's way through one loop, as its first active lane shows it.
    struct Pass {
        std::array<s64, 2> operands{};
        std::array<s64, 2> strides{};
        u64 iterations = 0;  // With these strides.
        u64 barriers = 0;
        double first_work = 0;
        double first_left_out = 0;
    };

    std::vector<std::vector<Pass>> passes_;  // For each warp and loop.
    std::vector<double> left_out_;           // For each warp.
    std::map<u32, u64> last_barrier_;  // After which all warps leave a loop that has barriers.
    u64 barriers_ = 0;
    bool has_shortened_ = false;
};

}  // namespace warpsim
