// Inputs and checks for the timed programs. See README.md.
#pragma once

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

// With -DSMALL, a program is small enough to run whole on warpsim.
constexpr int size_or_small([[maybe_unused]] int size, [[maybe_unused]] int small) {
#ifdef SMALL
    return small;
#else
    return size;
#endif
}

constexpr unsigned all_lanes = 0xffffffff;

inline void require_success(cudaError_t status) {
    if (status == cudaSuccess) return;
    std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
    std::exit(1);
}

__host__ __device__ inline unsigned random_bits(unsigned index) {
    unsigned bits = (index + 1) * 2654435761U;
    bits = (bits ^ (bits >> 15)) * 2246822519U;
    bits = (bits ^ (bits >> 13)) * 3266489917U;
    return bits ^ (bits >> 16);
}

// From 0 up to 1.
inline float random_fraction(int index) {
    return static_cast<float>(random_bits(index) >> 8) / (1 << 24);
}

__device__ inline int global_thread() {
    return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
}

template <typename T>
__device__ T warp_sum(T value) {
    for (int distance = 16; distance > 0; distance /= 2) {
        value += __shfl_xor_sync(all_lanes, value, distance);
    }
    return value;
}

// An array on the device, with a copy on the host.
template <typename T>
class Array {
public:
    // An output. It starts as zeros.
    explicit Array(int count) : host_(count) {
        require_success(cudaMalloc(&device_, bytes()));
        clear();
    }

    template <typename Function>
    Array(int count, Function value_at) : host_(count) {
        for (int i = 0; i < count; ++i) host_[i] = static_cast<T>(value_at(i));
        require_success(cudaMalloc(&device_, bytes()));
        require_success(cudaMemcpy(device_, host_.data(), bytes(), cudaMemcpyHostToDevice));
    }

    Array(const Array&) = delete;
    Array& operator=(const Array&) = delete;
    ~Array() { cudaFree(device_); }

    [[nodiscard]] T* device() const { return device_; }
    [[nodiscard]] int size() const { return static_cast<int>(host_.size()); }
    const T& operator[](int index) const { return host_[index]; }
    void clear() { require_success(cudaMemset(device_, 0, bytes())); }
    void fetch() {
        require_success(cudaMemcpy(host_.data(), device_, bytes(), cudaMemcpyDeviceToHost));
    }

private:
    [[nodiscard]] std::size_t bytes() const { return host_.size() * sizeof(T); }

    std::vector<T> host_;
    T* device_ = nullptr;
};

// Waits for the last launch. True if its result is to be checked.
inline bool finish_launch() {
    require_success(cudaGetLastError());
    require_success(cudaDeviceSynchronize());
    return std::getenv("CHECK_RESULTS") != nullptr;
}

inline void require_near(const char* kernel, int index, double value, double expected,
                         double tolerance) {
    if (std::abs(value - expected) <= tolerance * std::abs(expected)) return;
    std::fprintf(stderr, "%s: element %d is %.9g, and should be %.9g\n", kernel, index, value,
                 expected);
    std::exit(1);
}

// Compares the last element and 500 others with `expected_at`, then clears the output.
template <typename T, typename Function>
void check(const char* kernel, Array<T>& output, Function expected_at, double tolerance = 1e-4) {
    if (finish_launch()) {
        output.fetch();
        for (int sample = 0; sample <= 500; ++sample) {
            const int last = output.size() - 1;
            const int i = sample == 0 ? last : static_cast<int>(random_bits(sample) % (last + 1));
            require_near(kernel, i, output[i], expected_at(i), tolerance);
        }
    }
    output.clear();
}
