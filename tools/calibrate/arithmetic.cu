// The clock, and the rate and latency of each arithmetic unit, in cycles.
#include <cuda_fp16.h>

#include "support.cuh"

namespace {

constexpr int steps = 8192;
constexpr int independent_chains = 8;

// Each operation starts from 0. Its steps depend on `one`, so the compiler cannot remove them.
template <typename T>
struct MultiplyAdd {
    using Value = T;
    static constexpr double result = steps;
    __device__ static T step(T x, T one) { return x * one + one; }
};

struct HalfMultiplyAdd {
    using Value = __half2;
    static constexpr double result = 2048;  // Where half precision stops counting.
    __device__ static Value step(const Value& x, const Value& one) { return __hfma2(x, one, one); }
};

struct WideMultiplyAdd {
    using Value = unsigned long long;
    static constexpr double result = 0;
    __device__ static Value step(Value x, Value one) {
        return Value{static_cast<unsigned>(x >> 32)} * static_cast<unsigned>(one) + x;
    }
};

struct Shift {
    using Value = unsigned;
    static constexpr double result = 0xffffffff;
    __device__ static Value step(Value x, Value one) { return __funnelshift_r(x, one, one); }
};

struct Exponential {
    using Value = float;
    static constexpr double result = 0.641185744;  // x = 2 to the power of -x
    __device__ static Value step(Value x, Value /*one*/) {
        asm volatile("ex2.approx.ftz.f32 %0, %1;" : "=f"(x) : "f"(-x));
        return x;
    }
};

struct Shuffle {
    using Value = int;
    static constexpr double result = 0;
    __device__ static Value step(Value x, Value one) { return __shfl_xor_sync(~0U, x, one); }
};

// An m16n8k16 product of half-precision matrices. A is all ones, and B is half ones and half zeros.
struct MatrixMultiply {
    using Value = float4;
    static constexpr double result = 8.0 * steps;
    __device__ static Value step(Value x, Value one) {
        const __half2 pair = __float2half2_rn(one.x);
        const unsigned ones = reinterpret_cast<const unsigned&>(pair);
        asm volatile(
#if __CUDA_ARCH__ >= 800
            "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%4,%4,%4}, "
            "{%4,%5}, {%0,%1,%2,%3};"
#else
            "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%4}, {%4}, "
            "{%0,%1,%2,%3}; mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, "
            "{%4,%4}, {%5}, {%0,%1,%2,%3};"
#endif
            : "+f"(x.x), "+f"(x.y), "+f"(x.z), "+f"(x.w)
            : "r"(ones), "r"(0));
        return x;
    }
};

template <typename T>
__device__ T from_int(int value) {
    if constexpr (std::is_same_v<T, __half2>) {
        // The compiler must not see that the halves are equal, or it uses only one of two units.
        return __halves2half2(__int2half_rn(value), __int2half_rn(value * value));
    } else if constexpr (std::is_same_v<T, float4>) {
        const auto each = static_cast<float>(value);
        return {each, each, each, each};
    } else {
        return static_cast<T>(value);
    }
}

template <typename T>
__device__ double to_double(T value) {
    return value;
}
__device__ double to_double(const __half2& value) { return __low2float(value); }
__device__ double to_double(float4 value) { return value.x; }

// `numbers` holds a 1, and then a 0 for each thread and chain. Each step is followed by `fillers`
// float additions.
template <typename Operation, int chains, int unrolled, int fillers>
__global__ void repeat(const int* numbers, double* result, long long* cycles) {
    using Value = typename Operation::Value;
    const auto one = from_int<Value>(numbers[0]);
    Value x[chains];
    for (int chain = 0; chain < chains; ++chain) {
        x[chain] = from_int<Value>(numbers[1 + threadIdx.x + chain]);
    }
    float filled[fillers + 1];
    for (int i = 0; i <= fillers; ++i) filled[i] = static_cast<float>(numbers[1 + i]);
    const long long start = clock64();
    __syncthreads();
#pragma unroll 1
    for (int step = 0; step < steps; step += unrolled) {
#pragma unroll
        for (int i = 0; i < unrolled * chains; ++i) {
            x[i % chains] = Operation::step(x[i % chains], one);
            for (int filler = 1; filler <= fillers; ++filler) filled[filler] += 1;
        }
    }
    __syncthreads();
    *cycles = clock64() - start;
    double sum = 0;
    for (const Value& value : x) sum += to_double(value);
    for (int i = 1; i <= fillers; ++i) sum += filled[i] - steps * chains;
    *result = sum / chains;
}

// The cycles that one block takes for each step of all its chains.
template <typename Operation, int chains, int unrolled, int fillers = 0>
double cycles_per_step(int threads, const char* name) {
    std::vector<int> start(1 + threads + chains);
    start[0] = 1;
    const Buffer<int> numbers(start);
    const Buffer<double> result(1);
    const Buffer<long long> cycles(1);
    return median_of([&] {
        repeat<Operation, chains, unrolled, fillers>
            <<<1, threads>>>(numbers.data(), result.data(), cycles.data());
        check(cudaGetLastError());
        require(std::abs(result.at(0) - Operation::result) < 1e-5, name);
        return static_cast<double>(cycles.at(0)) / steps;
    });
}

// For each warp instruction, in a multiprocessor that does nothing else.
template <typename Operation>
void measure_rate(Gpu& gpu, const char* name) {
    constexpr int warps = 16;
    gpu.set(name, cycles_per_step<Operation, independent_chains, 32>(warps * warp_size, name) /
                      (warps * independent_chains));
}

// For how many cycles the instruction keeps one of the four schedulers from issuing others.
template <typename Operation>
void measure_issue(Gpu& gpu, const char* name) {
    constexpr int warps = 32;
    constexpr int chains = 4;
    constexpr int fillers = 12;
    const double cycles = cycles_per_step<Operation, chains, 8, fillers>(warps * warp_size, name);
    const double plain =
        cycles_per_step<MultiplyAdd<float>, chains, 8, fillers>(warps * warp_size, name);
    gpu.set(name, 1 + std::max(cycles - plain, 0.0) * 4 / (warps * chains));
}

template <typename Operation>
void measure_latency(Gpu& gpu, const char* name) {
    gpu.set(name, cycles_per_step<Operation, 1, 128>(warp_size, name));
}

__global__ void spin(long long cycles, long long* counted) {
    const long long start = clock64();
    while (clock64() - start < cycles) {
    }
    *counted = clock64() - start;
}

}  // namespace

void measure_arithmetic(Gpu& gpu) {
    constexpr long long long_spin = 50'000'000;
    const Buffer<long long> counted(1);
    const double seconds =
        seconds_of([&] { spin<<<gpu.multiprocessors(), warp_size>>>(long_spin, counted.data()); });
    require(counted.at(0) >= long_spin, "clock_hz");
    gpu.clock_hz = static_cast<double>(counted.at(0)) / seconds;
    gpu.set("clock_hz", gpu.clock_hz);

    measure_rate<MultiplyAdd<float>>(gpu, "fp32_cycles");
    measure_rate<MultiplyAdd<double>>(gpu, "fp64_cycles");
    measure_rate<HalfMultiplyAdd>(gpu, "fp16_cycles");
    measure_rate<MultiplyAdd<int>>(gpu, "integer_multiply_cycles");
    measure_rate<WideMultiplyAdd>(gpu, "wide_multiply_cycles");
    measure_rate<Shift>(gpu, "integer_cycles");
    measure_rate<Exponential>(gpu, "special_function_cycles");
    measure_rate<MatrixMultiply>(gpu, "tensor_cycles");

    measure_issue<WideMultiplyAdd>(gpu, "wide_multiply_issue_cycles");

    measure_latency<MultiplyAdd<double>>(gpu, "fp64_latency_cycles");
    measure_latency<Exponential>(gpu, "special_function_latency_cycles");
    measure_latency<Shuffle>(gpu, "shuffle_latency_cycles");

    // What a loop's branch adds to a chain of 8 steps.
    const char* const branch = "branch_cycles";
    gpu.set(branch, 8 * (cycles_per_step<MultiplyAdd<float>, 1, 8>(warp_size, branch) -
                         cycles_per_step<MultiplyAdd<float>, 1, 128>(warp_size, branch)));
}
