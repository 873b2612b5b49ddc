// The back end of heat-opencl, on the first GPU with double precision, or else on a CPU.
#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "backend.hpp"
#include "heat-opencl/heat-opencl.hpp"
#include "memory.hpp"
#include "system/opencl_devices.hpp"
#include "system/process.hpp"

namespace heat {

extern const char* const embedded_text;  // heat-opencl.cl

namespace {

// A cl::Error's own message is only the name of the call.
template <typename Work>
auto checked(Work work) {
    try {
        return work();
    } catch (const cl::BuildError& error) {
        throw std::runtime_error("heat-opencl.cl does not compile\n" +
                                 error.getBuildLog().front().second);
    } catch (const cl::Error& error) {
        throw std::runtime_error(
            fmt::format("{} failed with status {}", error.what(), error.err()));
    }
}

bool is_gpu(const cl::Device& device) {
    return (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0;
}

cl::Device choose_device(std::string_view kind) {
    const std::string wanted = course::environment_variable("COURSE_OPENCL_DEVICE");
    const std::optional<course::OpenClDevice> device = course::choose_opencl_device(
        {.kind = std::string(kind), .name = wanted, .needs_doubles = true});
    if (!device) {
        throw Refusal(fmt::format(
            "opencl cannot run here: it finds no {} with double precision{}",
            kind.empty() ? "device" : kind,
            wanted.empty() ? "" : " whose name holds COURSE_OPENCL_DEVICE, '" + wanted + "'"));
    }
    return cl::Device(static_cast<cl_device_id>(device->id));
}

class OpenClSolver : public Solver {
public:
    OpenClSolver(const cl::Context& context, cl::Program program, const Problem& problem)
        : queue_(context),
          program_(std::move(program)),
          grid_(padded_grid(problem)),
          weights_(problem.weights),
          field_(context, CL_MEM_READ_WRITE, field_bytes(grid_)),
          spare_(context, CL_MEM_READ_WRITE, field_bytes(grid_)),
          slab_(slab_rows(grid_) * grid_.pitch) {
        for_each_slab(grid_, [&](std::int64_t top, std::int64_t rows) {
            for (std::int64_t i = 0; i < rows; ++i) problem.start(top + i, slab_row(i));
            queue_.enqueueWriteBuffer(field_, CL_TRUE, bytes(top), bytes(rows), slab_.data());
        });
        queue_.enqueueCopyBuffer(field_, spare_, 0, 0, field_bytes(grid_));
        queue_.finish();
    }

    void advance(std::int64_t steps) override {
        checked([&] {
            const cl::Buffer result =
                solve_opencl(queue_, program_, field_, spare_, grid_, weights_, steps);
            queue_.finish();
            if (result() != field_()) std::swap(field_, spare_);
        });
    }

    void read(const RowSink& sink) override {
        for_each_slab(grid_, [&](std::int64_t top, std::int64_t rows) {
            checked([&] {
                queue_.enqueueReadBuffer(field_, CL_TRUE, bytes(top), bytes(rows), slab_.data());
            });
            for (std::int64_t i = 0; i < rows; ++i) sink(top + i, slab_row(i));
        });
    }

private:
    std::span<double> slab_row(std::int64_t i) {
        return std::span(slab_).subspan(i * grid_.pitch, grid_.cols + 2);
    }

    [[nodiscard]] std::size_t bytes(std::int64_t rows) const {
        return rows * grid_.pitch * sizeof(double);
    }

    cl::CommandQueue queue_;
    cl::Program program_;
    Grid grid_;
    Weights weights_;
    cl::Buffer field_;
    cl::Buffer spare_;
    std::vector<double> slab_;
};

class OpenClBackend : public Backend {
public:
    void open(std::string_view kind) override {
        checked([&] {
            device_ = choose_device(kind);
            context_ = cl::Context(device_);
            program_ = cl::Program(context_, embedded_text);
            program_.build("-cl-std=CL1.2");
        });
    }

    [[nodiscard]] std::string device() const override { return device_.getInfo<CL_DEVICE_NAME>(); }

    [[nodiscard]] std::int64_t host_bytes(const Problem& problem) const override {
        const Grid grid = padded_grid(problem);
        const std::int64_t slab = slab_rows(grid) * grid.pitch * std::int64_t{sizeof(double)};
        return slab + (is_gpu(device_) ? 0 : 2 * field_bytes(grid));
    }

    [[nodiscard]] std::int64_t batch(const Problem& problem) const override {
        return is_gpu(device_) ? gpu_batch(problem) : cpu_batch(problem);
    }

    [[nodiscard]] std::unique_ptr<Solver> start(const Problem& problem) override {
        const std::int64_t field = field_bytes(padded_grid(problem));
        require_room(2 * field,
                     static_cast<std::int64_t>(device_.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>()),
                     "the OpenCL device's memory");
        require_room(field,
                     static_cast<std::int64_t>(device_.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()),
                     "memory in one OpenCL buffer");
        return checked([&] { return std::make_unique<OpenClSolver>(context_, program_, problem); });
    }

private:
    cl::Device device_;
    cl::Context context_;
    cl::Program program_;
};

}  // namespace

std::unique_ptr<Backend> make_backend() { return std::make_unique<OpenClBackend>(); }

}  // namespace heat
