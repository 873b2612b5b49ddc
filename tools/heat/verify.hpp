// Checking a back end against the plain serial loop, cell by cell.
#pragma once

#include <cstdint>

#include "backend.hpp"
#include "host_field.hpp"

namespace heat {

// How far two right answers can be apart after `steps` steps.
double rounding_bound(std::int64_t steps);

// The serial loop. Its rows are shared among threads, which changes no bit of the result.
class Reference {
public:
    explicit Reference(const Problem& problem);

    static std::int64_t host_bytes(const Problem& problem);

    void step();

    [[nodiscard]] double at(std::int64_t i, std::int64_t j) const { return field_.row(i)[j]; }

    // Returns the largest difference. Throws, naming the first such cell, if one is past the bound.
    double compare(Solver& solver) const;

private:
    Grid grid_;
    Weights weights_;
    HostField field_;
    HostField spare_;
    std::int64_t steps_ = 0;
};

// Solves a small random problem, and throws if the result is wrong. It takes more steps than
// `depth`.
void self_check(Backend& backend, int depth = 0);

}  // namespace heat
