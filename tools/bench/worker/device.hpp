// Where rungs run: the host, an OpenCL device or a CUDA device.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

#include "problems.hpp"
#include "rung.hpp"

namespace bench {

// The seconds that one run took.
struct Sample {
    double host = 0;
    double device = 0;
};

// Runs a rung once and waits for it, having first pushed its operands out of the caches.
using Runner = std::function<Sample()>;

// Outputs are filled with this before a run. No right answer is made of it, as floats or as ints.
inline constexpr std::byte poison{0xfe};

class Device {
public:
    virtual ~Device() = default;

    [[nodiscard]] virtual std::string name() const = 0;
    [[nodiscard]] virtual bool is_cpu() const = 0;

    // Bytes per second, by the memory's clock and width. 0 if they are not known.
    [[nodiscard]] virtual double peak_bandwidth() const { return 0; }

    // Comes before any call below. `problem` must outlive those. Throws Unavailable for lack of
    // room.
    virtual void place(Problem& problem) = 0;

    [[nodiscard]] virtual Runner load(const std::string& module) = 0;
    virtual void poison_output() = 0;
    [[nodiscard]] virtual const Bytes& output() = 0;
};

// Each throws Unavailable if there is no such device. The last two exist only with their toolchain.
std::unique_ptr<Device> open_cpu();
std::unique_ptr<Device> open_opencl();
std::unique_ptr<Device> open_cuda();

// The function that a shared library exports for `ladder`.
RungFunction* load_entry(const std::string& module, std::string ladder);

double seconds_taken(const std::function<void()>& work);

}  // namespace bench
