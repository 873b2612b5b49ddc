// What the tests of host code share: streams, pinned memory, and questions about ordering.
#pragma once

#include <course/cuda.hpp>
#include <span>

namespace course {

using warpsim::Operation;
using warpsim::OperationKind;

// compute-sanitizer counts every failed call as an error, even one that a test provokes.
inline bool under_sanitizer() { return on_gpu() && !use_large_sizes(); }

// Non-blocking, so that the default stream orders nothing by accident.
class Stream {
public:
    Stream() {
        require_success(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking),
                        "cudaStreamCreateWithFlags");
    }
    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;
    ~Stream() { cudaStreamDestroy(stream_); }

    [[nodiscard]] cudaStream_t get() const { return stream_; }

private:
    cudaStream_t stream_ = nullptr;
};

// A small memset, to see what the answer's work is ordered before and after.
class Marker {
public:
    void put_in(const Stream& stream) const {
        require_success(cudaMemsetAsync(word_.data(), 0, word_.bytes(), stream.get()), "A memset");
    }

private:
    DeviceBuffer<int> word_{"marker", 1};
};

// Floats that the host can touch, from any allocator.
class HostArray {
public:
    HostArray(float* data, std::size_t size, void (*release)(float*))
        : data_(data, release), size_(size) {}

    [[nodiscard]] float* data() const { return data_.get(); }
    [[nodiscard]] std::span<float> values() const { return {data(), size_}; }
    [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(float); }
    void assign(const std::vector<float>& values) const { std::ranges::copy(values, data()); }

private:
    std::unique_ptr<float, void (*)(float*)> data_;
    std::size_t size_;
};

inline std::vector<Operation> operations(const Report& report, OperationKind kind) {
    std::vector<Operation> found;
    for (const Operation& operation : report.operations) {
        if (operation.kind == kind) found.push_back(operation);
    }
    return found;
}

}  // namespace course
