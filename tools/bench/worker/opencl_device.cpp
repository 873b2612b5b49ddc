// Runs the kernels of chapter 6, without their host code, which allocates and copies as it goes.
#include <CL/cl.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "device.hpp"
#include "protocol.hpp"
#include "system/files.hpp"
#include "system/opencl_devices.hpp"
#include "system/text.hpp"

namespace bench {
namespace {

void check(cl_int status) {
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_INVALID_BUFFER_SIZE) {
        throw Unavailable("the OpenCL device has too little memory");
    }
    if (status != CL_SUCCESS) throw std::runtime_error(fmt::format("OpenCL error {}", status));
}

// Calls one of the clCreate functions, and returns what it made, to be released when it is dropped.
template <typename Create, typename Handle, typename... Arguments>
auto create(Create function, cl_int (*release)(Handle), Arguments... arguments) {
    cl_int status = CL_SUCCESS;
    Handle handle = function(arguments..., &status);
    check(status);
    return std::shared_ptr<std::remove_pointer_t<Handle>>(handle, release);
}

// Calls one of the clGet functions for a string.
template <typename Get, typename... Arguments>
std::string text_of(Get function, Arguments... arguments) {
    std::size_t size = 0;
    check(function(arguments..., 0, nullptr, &size));
    std::vector<char> text(size + 1);
    check(function(arguments..., size, text.data(), nullptr));
    return text.data();
}

// How a ladder's kernel is called: with the buffers, then n so many times, then any local memory.
struct Launch {
    const char* kernel;
    int sizes = 0;
    std::size_t local_bytes = 0;
    cl_uint dimensions = 1;
    std::size_t group_side = 0;  // 0: the driver's choice.
};

Launch launch_for(const std::string& ladder) {
    if (ladder == "matmul") return {"matmul", 3, 0, 2, 16};
    if (ladder == "reduction")
        return {"sum_groups", 1, summed_run * sizeof(cl_uint), 1, summed_run};
    return {"add"};
}

class OpenClDevice : public Device {
public:
    OpenClDevice() {
        const std::optional<course::OpenClDevice> chosen = course::choose_opencl_device({});
        if (!chosen) {
            throw Unavailable(
                "no OpenCL driver offers a real device: run tools/setup/install opencl");
        }
        device_ = static_cast<cl_device_id>(chosen->id);
        is_cpu_ = chosen->kind != "gpu";
        context_ =
            create(clCreateContext, clReleaseContext, nullptr, 1, &device_, nullptr, nullptr);
        queue_ = create(clCreateCommandQueue, clReleaseCommandQueue, context_.get(), device_,
                        CL_QUEUE_PROFILING_ENABLE);
    }

    [[nodiscard]] std::string name() const override {
        return course::trim(text_of(clGetDeviceInfo, device_, CL_DEVICE_NAME));
    }
    [[nodiscard]] bool is_cpu() const override { return is_cpu_; }

    void place(Problem& problem) override {
        launch_ = launch_for(problem.ladder);
        n_ = problem.n;
        for (Bytes* input : {&problem.a, &problem.b}) {
            if (!input->empty()) buffers_.push_back(allocate(input->size(), input->data()));
        }
        out_.resize(problem.out_bytes);
        buffers_.push_back(allocate(out_.size()));

        // Some GPU drivers give the size of their first cache here, not of their last.
        cl_ulong cache = 0;
        check(clGetDeviceInfo(device_, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, sizeof(cache), &cache,
                              nullptr));
        flush_bytes_ = std::clamp<std::size_t>(2 * cache, 128 << 20, 256 << 20);
        flush_ = allocate(flush_bytes_);
    }

    [[nodiscard]] Runner load(const std::string& module) override {
        return [this, kernel = build(module)] {
            fill(flush_, flush_bytes_);
            check(clFinish(queue_.get()));
            return run(kernel.get());
        };
    }

    void poison_output() override { fill(buffers_.back(), out_.size()); }

    [[nodiscard]] const Bytes& output() override {
        check(clEnqueueReadBuffer(queue_.get(), buffers_.back().get(), CL_TRUE, 0, out_.size(),
                                  out_.data(), 0, nullptr, nullptr));
        return out_;
    }

private:
    using Buffer = std::shared_ptr<_cl_mem>;

    Buffer allocate(std::size_t bytes, void* content = nullptr) {
        const cl_mem_flags flags = content == nullptr ? CL_MEM_READ_WRITE : CL_MEM_COPY_HOST_PTR;
        return create(clCreateBuffer, clReleaseMemObject, context_.get(), flags, bytes, content);
    }

    // Every output's length is a multiple of four bytes.
    void fill(const Buffer& buffer, std::size_t bytes) {
        const std::array pattern = {poison, poison, poison, poison};
        check(clEnqueueFillBuffer(queue_.get(), buffer.get(), pattern.data(), pattern.size(), 0,
                                  bytes, 0, nullptr, nullptr));
    }

    std::shared_ptr<_cl_kernel> build(const std::string& file) {
        const std::string source = course::read_file(file);
        const char* text = source.c_str();
        const auto program =
            create(clCreateProgramWithSource, clReleaseProgram, context_.get(), 1, &text, nullptr);
        if (clBuildProgram(program.get(), 1, &device_, "", nullptr, nullptr) != CL_SUCCESS) {
            throw std::runtime_error("it does not compile\n" + text_of(clGetProgramBuildInfo,
                                                                       program.get(), device_,
                                                                       CL_PROGRAM_BUILD_LOG));
        }
        auto kernel = create(clCreateKernel, clReleaseKernel, program.get(), launch_.kernel);
        cl_uint index = 0;
        const auto pass = [&](std::size_t size, const void* value) {
            check(clSetKernelArg(kernel.get(), index++, size, value));
        };
        for (const Buffer& buffer : buffers_) {
            cl_mem memory = buffer.get();
            pass(sizeof(cl_mem), &memory);
        }
        for (int size = 0; size < launch_.sizes; ++size) pass(sizeof(n_), &n_);
        if (launch_.local_bytes > 0) pass(launch_.local_bytes, nullptr);
        return kernel;
    }

    Sample run(cl_kernel kernel) {
        const std::size_t side = std::max<std::size_t>(launch_.group_side, 1);
        const std::size_t items = (n_ + side - 1) / side * side;
        const std::array global = {items, items};
        const std::array local = {side, side};
        cl_event event = nullptr;
        const double host = seconds_taken([&] {
            check(clEnqueueNDRangeKernel(queue_.get(), kernel, launch_.dimensions, nullptr,
                                         global.data(), side > 1 ? local.data() : nullptr, 0,
                                         nullptr, &event));
            check(clFinish(queue_.get()));
        });
        const std::shared_ptr<_cl_event> owner(event, clReleaseEvent);
        const auto nanoseconds = [&](cl_profiling_info moment) {
            cl_ulong time = 0;
            check(clGetEventProfilingInfo(event, moment, sizeof(time), &time, nullptr));
            return time;
        };
        const cl_ulong taken =
            nanoseconds(CL_PROFILING_COMMAND_END) - nanoseconds(CL_PROFILING_COMMAND_START);
        return {host, static_cast<double>(taken) / 1e9};
    }

    cl_device_id device_ = nullptr;
    bool is_cpu_ = false;
    std::shared_ptr<_cl_context> context_;
    std::shared_ptr<_cl_command_queue> queue_;
    Launch launch_{};
    cl_int n_ = 0;
    std::vector<Buffer> buffers_;  // The output is the last.
    Buffer flush_;
    std::size_t flush_bytes_ = 0;
    Bytes out_;
};

}  // namespace

std::unique_ptr<Device> open_opencl() { return std::make_unique<OpenClDevice>(); }

}  // namespace bench
