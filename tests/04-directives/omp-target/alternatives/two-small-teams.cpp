#include "omp-target.hpp"

// Short arrays stay on the host, and long ones go to the fewest threads that the task allows.
void saxpy(float a, const float* x, float* y, int n) {
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(8) \
    dist_schedule(static, 10000) if (target                                   \
                                     : n > 1000) map(to: x[0:n]) map(tofrom: y[0:n])
    for (int i = 0; i < n; ++i) y[i] += a * x[i];
}
