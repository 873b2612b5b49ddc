// Real calls on the device: recursion, __noinline__, a struct returned by value and function
// pointers.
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

struct Bezout {
    int g, x, y;
};

__device__ Bezout euclid(int a, int b) {
    if (b == 0) return {a, 1, 0};
    Bezout r = euclid(b, a % b);
    return {r.g, r.y, r.x - a / b * r.y};
}
__device__ int choose(int n, int k) {
    return k == 0 || k == n ? 1 : choose(n - 1, k - 1) + choose(n - 1, k);
}
__device__ __noinline__ void collatz(unsigned x, int* steps, unsigned& peak) {
    for (*steps = 0, peak = x; x != 1; ++*steps) {
        x = x & 1 ? 3 * x + 1 : x >> 1;
        peak = max(peak, x);
    }
}
__device__ __noinline__ int doubled(int x) { return 2 * x; }
__device__ __noinline__ int squared(int x) { return x * x; }
__device__ __noinline__ int negated(int x) { return -x; }
__device__ int (*operations[3])(int) = {doubled, squared, negated};

__global__ void compute(int* out) {
    int t = threadIdx.x, steps;
    unsigned peak;
    Bezout b = euclid(360 + 7 * t, 84 + t);
    collatz(t + 1, &steps, peak);
    out[t] = b.g + 3 * b.x + 5 * b.y;
    out[64 + t] = choose(8, t % 9);
    out[128 + t] = steps;
    out[192 + t] = peak;
    out[256 + t] = operations[t % 3](t);
}

int main() {
    const char* names[5] = {"euclid", "choose", "steps", "peak", "pointers"};
    int h[5][64], *d;
    CHECK(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
    CHECK(cudaMalloc(&d, sizeof h));
    compute<<<1, 64>>>(d);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost));
    for (int r = 0; r < 5; r++) {
        int sum = 0;
        for (int v : h[r]) sum += v;
        printf("%s: item 26 = %d, sum = %d\n", names[r], h[r][26], sum);
    }
    CHECK(cudaFree(d));
    return 0;
}
