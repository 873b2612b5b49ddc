// Integer arithmetic: each thread runs a random number generator.
#include "../timing.cuh"

constexpr int threads = size_or_small(1 << 20, 128);
constexpr int rounds = size_or_small(256, 20);

__host__ __device__ unsigned shift_rounds(unsigned state) {
    for (int round = 0; round < rounds; ++round) {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
    }
    return state;
}

__host__ __device__ unsigned wide_rounds(unsigned long long state) {
    for (int round = 0; round < rounds; ++round) {
        state = (state ^ (state >> 29)) * 6364136223846793005ULL + 1;
    }
    return static_cast<unsigned>(state >> 32);
}

__host__ __device__ unsigned modular_rounds(unsigned long long state, unsigned long long modulus) {
    for (int round = 0; round < rounds; ++round) state = state * 48271 % modulus;
    return static_cast<unsigned>(state);
}

// The index depends on the data, so the array is in local memory.
__host__ __device__ unsigned table_rounds(unsigned state) {
    unsigned table[32];
    for (unsigned i = 0; i < 32; ++i) table[i] = random_bits(state + i);
    for (int round = 0; round < rounds / 4; ++round) {
        state = table[state >> 27] += state * 69069;
    }
    return state;
}

__global__ void shifts(unsigned* output) {
    output[global_thread()] = shift_rounds(global_thread() + 1);
}

__global__ void wide_multiplication(unsigned* output) {
    output[global_thread()] = wide_rounds(global_thread() + 1);
}

__global__ void wide_remainder(unsigned* output, unsigned long long modulus) {
    output[global_thread()] = modular_rounds(global_thread() + 1, modulus);
}

__global__ void local_table(unsigned* output) {
    output[global_thread()] = table_rounds(global_thread() + 1);
}

int main() {
    Array<unsigned> output(threads);
    constexpr unsigned long long modulus = 2147483647;

    shifts<<<threads / 128, 128>>>(output.device());
    check(
        "shifts", output, [](int i) { return shift_rounds(i + 1); }, 0);
    wide_multiplication<<<threads / 128, 128>>>(output.device());
    check(
        "wide_multiplication", output, [](int i) { return wide_rounds(i + 1); }, 0);
    wide_remainder<<<threads / 128, 128>>>(output.device(), modulus);
    check(
        "wide_remainder", output, [&](int i) { return modular_rounds(i + 1, modulus); }, 0);
    local_table<<<threads / 128, 128>>>(output.device());
    check(
        "local_table", output, [](int i) { return table_rounds(i + 1); }, 0);
}
