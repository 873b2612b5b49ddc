// Single- and double-precision library functions at four points each.
// The points keep every result well away from a rounding boundary in the fourth digit.
#include <cstdio>
#include <cstdlib>
#define CHECK(call)                                                  \
    do {                                                             \
        cudaError_t e_ = (call);                                     \
        if (e_ != cudaSuccess) {                                     \
            printf("line %d: %s\n", __LINE__, cudaGetErrorName(e_)); \
            exit(1);                                                 \
        }                                                            \
    } while (0)

const int POINTS = 4, FUNCTIONS = 12;

__global__ void evaluate(const float* xs, double* table) {
    float x = xs[threadIdx.x];
    double wide = x, *out = table + threadIdx.x;
    out[0 * POINTS] = sinf(x);
    out[1 * POINTS] = cos(wide);
    out[2 * POINTS] = exp(-wide);
    out[3 * POINTS] = pow(wide, 1.7);
    out[4 * POINTS] = powf(2.5f, x) / expf(x);
    out[5 * POINTS] = sqrt(wide) + sqrtf(x + 1);
    out[6 * POINTS] = rsqrtf(x);
    out[7 * POINTS] = fma(wide, wide, 0.1) / fmaf(x, 3.0f, 1.0f);
    out[8 * POINTS] = logf(x) + log10(wide);
    out[9 * POINTS] = tanhf(x / 4) + atan2f(x, 2.0f);
    out[10 * POINTS] = __expf(-x) + __fdividef(__cosf(x), 3.0f);
    out[11 * POINTS] = floorf(x) + 2 * ceil(wide) + 4 * rintf(x) + fmodf(x, 2.0f) + fminf(x, 1.0f) +
                       copysignf(1.0f, x - 2);
}

int main() {
    const char* names[FUNCTIONS] = {"sinf",      "cos",          "exp",    "pow",
                                    "powf/expf", "sqrt",         "rsqrtf", "fma",
                                    "log",       "tanhf+atan2f", "fast",   "rounding"};
    float xs[POINTS] = {0.38f, 1.12f, 2.63f, 6.68f}, *dXs;
    double table[FUNCTIONS][POINTS], *dTable;
    CHECK(cudaMalloc(&dXs, sizeof xs));
    CHECK(cudaMalloc(&dTable, sizeof table));
    CHECK(cudaMemcpy(dXs, xs, sizeof xs, cudaMemcpyHostToDevice));
    evaluate<<<1, POINTS>>>(dXs, dTable);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(table, dTable, sizeof table, cudaMemcpyDeviceToHost));
    for (int f = 0; f < FUNCTIONS; f++) {
        printf("%-13s", names[f]);
        for (double v : table[f]) printf(" %10.4g", v);
        printf("\n");
    }
    CHECK(cudaFree(dXs));
    CHECK(cudaFree(dTable));
    return 0;
}
