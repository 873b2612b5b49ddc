#include "acc-parallel.hpp"

// Compilers give each lane its own copy of a scalar that every iteration writes first.
void evaluate(const double* coefficients, int terms, const double* x, double* y, int n) {
    double value = 0;
    int k = 0;
#pragma acc parallel num_gangs((n + 127) / 128) copyin(coefficients[:terms], x[:n]) copyout(y[:n])
    {
#pragma acc loop independent
        for (int i = 0; i < n; ++i) {
            value = coefficients[0];
            for (k = 1; k < terms; ++k) value = value * x[i] + coefficients[k];
            y[i] = value;
        }
    }
}
