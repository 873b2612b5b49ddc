// Device buffers and checked runs for CUDA tests. One test object serves warpsim and a real GPU.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "course/goals.hpp"
#include "course/test.hpp"
#include "warpsim/warpsim.hpp"

namespace course {

// True on warpsim. Only there does a Report hold anything.
bool simulated();

// Calls `work` and waits for the device. Fails on any fault or CUDA error; else returns what
// `work` alone did.
warpsim::Report run_on_device(const std::function<void()>& work);

// Fails with warpsim's message for the first of the report's faults.
void require_no_faults(const warpsim::Report& report);

// Fails if device memory that the answer allocated is still live. Does nothing on a real GPU.
void require_no_leaks();

// Fails unless `status`, which `call` returned, is cudaSuccess.
void require_success(cudaError_t status, std::string_view call);

// For a test case tagged [.time]: reports the median device time of a few calls of `work`.
void time_on_device(const std::function<void()>& work);

// warpsim's functions of the same names. On a real GPU they do nothing.
warpsim::Report take_report();
void name_buffer(const void* pointer, const std::string& name);
void set_device_model(const warpsim::DeviceModel& model);
void set_hang_budget(std::uint64_t steps);
void clear_errors();

namespace detail {

void check_leaks();

struct DeviceFree {
    void operator()(void* memory) const { cudaFree(memory); }
};
using DeviceMemory = std::unique_ptr<void, DeviceFree>;

DeviceMemory allocate(const std::string& name, std::size_t bytes);

}  // namespace detail

// Device memory that messages call by `name`: use the name of the kernel's parameter.
template <typename T>
class DeviceBuffer {
public:
    // An output, filled with poison.
    DeviceBuffer(const std::string& name, std::size_t size)
        : memory_(detail::allocate(name, size * sizeof(T))), size_(size) {
        if (size_ > 0) require_success(cudaMemset(data(), poison_byte<T>, bytes()), "cudaMemset");
        require_success(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
    }

    // An input, copied from the host.
    DeviceBuffer(const std::string& name, const std::vector<T>& values)
        : memory_(detail::allocate(name, values.size() * sizeof(T))), size_(values.size()) {
        if (size_ > 0) {
            require_success(cudaMemcpy(data(), values.data(), bytes(), cudaMemcpyHostToDevice),
                            "cudaMemcpy");
        }
        // A copy from pageable memory may return before its last bytes have landed.
        require_success(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
    }

    [[nodiscard]] T* data() const { return static_cast<T*>(memory_.get()); }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(T); }

    [[nodiscard]] std::vector<T> to_host() const {
        std::vector<T> values(size_);
        if (size_ > 0) {
            require_success(cudaMemcpy(values.data(), data(), bytes(), cudaMemcpyDeviceToHost),
                            "cudaMemcpy");
        }
        return values;
    }

private:
    detail::DeviceMemory memory_;
    std::size_t size_;
};

}  // namespace course
