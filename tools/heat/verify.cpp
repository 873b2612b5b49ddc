#include "verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace heat {

// A step rounds at most 7 times, each by half an epsilon of at most `hottest`, in each of the two
// solvers. Later steps only average those errors, so they add up and never grow.
double rounding_bound(std::int64_t steps) {
    return static_cast<double>(steps) * 7 * std::numeric_limits<double>::epsilon() * hottest;
}

Reference::Reference(const Problem& problem)
    : grid_{problem.rows, problem.cols, problem.cols + 2},
      weights_(problem.weights),
      field_(problem, grid_),
      spare_(problem, grid_) {}

std::int64_t Reference::host_bytes(const Problem& problem) {
    return 2 * field_bytes({problem.rows, problem.cols, problem.cols + 2});
}

void Reference::step() {
#ifdef _OPENMP
#pragma omp parallel for if (worth_threads(grid_))
#endif
    for (std::int64_t i = 1; i <= grid_.rows; ++i) {
        const auto [centre, vertical, horizontal] = weights_;
        const double* row = field_.row(i).data();
        const double* north = row - grid_.pitch;
        const double* south = row + grid_.pitch;
        double* out = spare_.row(i).data();
        for (std::int64_t j = 1; j <= grid_.cols; ++j) {
            out[j] = centre * row[j] + vertical * (north[j] + south[j]) +
                     horizontal * (row[j - 1] + row[j + 1]);
        }
    }
    std::swap(field_, spare_);
    ++steps_;
}

double Reference::compare(Solver& solver) const {
    const double bound = rounding_bound(steps_);
    double largest = 0;
    std::int64_t wrong = 0;
    std::string first;
    solver.read([&](std::int64_t i, std::span<const double> row) {
        for (std::int64_t j = 0; j < grid_.pitch; ++j) {
            const double expected = field_.row(i)[j];
            const double difference = std::abs(row[j] - expected);
            if (difference <= bound) {  // Never true of a NaN.
                largest = std::max(largest, difference);
            } else if (wrong++ == 0) {
                first = fmt::format("row {}, column {} is {}, expected {} to within {:.1e}", i, j,
                                    row[j], expected, bound);
            }
        }
    });
    if (wrong == 0) return largest;
    throw std::runtime_error(fmt::format("wrong result on {} x {} cells after {} steps: {} ({} {})",
                                         grid_.rows, grid_.cols, steps_, first, wrong,
                                         wrong == 1 ? "cell is wrong" : "cells are wrong"));
}

void self_check(Backend& backend, int depth) {
    const Problem problem{19, 131, {0.3, 0.21, 0.14}, random_field(0)};
    const int steps = std::max(11, depth + 3);
    const std::unique_ptr<Solver> solver = backend.start(problem);
    solver->advance(steps);
    Reference reference(problem);
    for (int done = 0; done < steps; ++done) reference.step();
    reference.compare(*solver);
}

}  // namespace heat
