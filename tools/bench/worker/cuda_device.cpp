#include <cuda_runtime_api.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "device.hpp"
#include "protocol.hpp"

namespace bench {
namespace {

void check(cudaError_t status) {
    if (status == cudaErrorMemoryAllocation)
        throw Unavailable("the GPU has too little free memory");
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

int attribute(cudaDeviceAttr which) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, which, 0));
    return value;
}

template <auto destroy>
struct Deleter {
    void operator()(auto* resource) const { destroy(resource); }
};
using Event = std::unique_ptr<CUevent_st, Deleter<cudaEventDestroy>>;
using Memory = std::unique_ptr<void, Deleter<cudaFree>>;

Event make_event() {
    cudaEvent_t event = nullptr;
    check(cudaEventCreate(&event));
    return Event(event);
}

class CudaDevice : public Device {
public:
    CudaDevice() {
        cudaDeviceProp properties{};
        if (const cudaError_t status = cudaGetDeviceProperties(&properties, 0)) {
            throw Unavailable(cudaGetErrorString(status));
        }
        name_ = properties.name;
        flush_bytes_ = 2 * static_cast<std::size_t>(properties.l2CacheSize);
        start_ = make_event();
        stop_ = make_event();
    }

    [[nodiscard]] std::string name() const override { return name_; }
    [[nodiscard]] bool is_cpu() const override { return false; }

    [[nodiscard]] double peak_bandwidth() const override {
        // The clock is in kHz and the width in bits, and data moves on both edges.
        return 2 * 1e3 * attribute(cudaDevAttrMemoryClockRate) *
               attribute(cudaDevAttrGlobalMemoryBusWidth) / 8;
    }

    void place(Problem& problem) override {
        ladder_ = problem.ladder;
        operands_ = {.a = copy_in(problem.a),
                     .b = copy_in(problem.b),
                     .out = allocate(problem.out_bytes),
                     .scratch = allocate(problem.scratch_bytes),
                     .scratch_bytes = problem.scratch_bytes,
                     .weights = Array{problem.b.data()},
                     .n = problem.n};
        flush_ = allocate(flush_bytes_);
        out_.resize(problem.out_bytes);
    }

    [[nodiscard]] Runner load(const std::string& module) override {
        return [this, entry = load_entry(module, ladder_)] {
            // The rung is queued while the GPU is still busy with this, so that the events do not
            // also time the host's launching.
            check(cudaMemsetAsync(flush_.memory, 0, flush_bytes_));
            const double host = seconds_taken([&] {
                check(cudaEventRecord(start_.get()));
                entry(operands_);
                check(cudaEventRecord(stop_.get()));
                check(cudaDeviceSynchronize());
            });
            float milliseconds = 0;
            check(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()));
            return Sample{host, milliseconds / 1e3};
        };
    }

    void poison_output() override {
        check(cudaMemset(operands_.out.memory, std::to_integer<int>(poison), out_.size()));
    }

    [[nodiscard]] const Bytes& output() override {
        check(cudaMemcpy(out_.data(), operands_.out.memory, out_.size(), cudaMemcpyDeviceToHost));
        return out_;
    }

private:
    Array allocate(std::size_t bytes) {
        void* memory = nullptr;
        check(cudaMalloc(&memory, std::max<std::size_t>(bytes, 1)));
        return {owned_.emplace_back(memory).get()};
    }

    Array copy_in(const Bytes& bytes) {
        if (bytes.empty()) return {};
        const Array array = allocate(bytes.size());
        check(cudaMemcpy(array.memory, bytes.data(), bytes.size(), cudaMemcpyHostToDevice));
        return array;
    }

    std::string name_;
    std::string ladder_;
    std::vector<Memory> owned_;
    Operands operands_;
    Array flush_;
    std::size_t flush_bytes_ = 0;
    Bytes out_;
    Event start_;
    Event stop_;
};

}  // namespace

std::unique_ptr<Device> open_cuda() { return std::make_unique<CudaDevice>(); }

}  // namespace bench
