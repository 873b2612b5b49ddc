#include <algorithm>
#include <cmath>

#include "omp-reduction.hpp"

// The host combines a fixed number of partial results.
Difference compare(const double* a, const double* b, int n) {
    constexpr int parts = 1024;
    Difference partial[parts];
#pragma omp target teams distribute parallel for map(to: a[:n], b[:n]) map(from: partial)
    for (int part = 0; part < parts; ++part) {
        Difference own{0, 0};
        for (int i = part; i < n; i += parts) {
            const double gap = std::fabs(a[i] - b[i]);
            own = {own.sum_of_squares + gap * gap, std::max(own.largest, gap)};
        }
        partial[part] = own;
    }
    Difference all{0, 0};
    for (const Difference& one : partial) {
        all = {all.sum_of_squares + one.sum_of_squares, std::max(all.largest, one.largest)};
    }
    return all;
}
