// What the driver needs of a programming model. Each back end is a program of its own, made of the
// driver, one file from backends/ and one exercise. docs/heat.md says how to add one.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "problem.hpp"

namespace heat {

// The request cannot be met as it stands, and nothing has been computed.
struct Refusal : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// A field on its way through time, wherever the back end keeps it.
class Solver {
public:
    virtual ~Solver() = default;

    // Returns when the steps are complete. This call alone is timed.
    virtual void advance(std::int64_t steps) = 0;

    // The last advance by the device's own timer, if it has one.
    [[nodiscard]] virtual std::optional<double> device_seconds() const { return std::nullopt; }

    // Passes every row to `sink`, in order, in the process that leads.
    virtual void read(const RowSink& sink) = 0;
};

// A solver whose rows can be exchanged and stepped apart: what a rank of the MPI back end needs.
class RowSolver : public Solver {
public:
    // These return when the row has been copied.
    virtual void get_row(std::int64_t i, std::span<double> row) = 0;
    virtual void set_row(std::int64_t i, std::span<const double> row) = 0;

    // Starts one step of `count` rows from `first`, into the spare field.
    virtual void step_rows(std::int64_t first, std::int64_t count) = 0;
    virtual void swap_fields() = 0;
};

// Where several processes share a field, all of them make the same calls in the same order.
class Backend {
public:
    virtual ~Backend() = default;

    // Called first, with the user's --device or with nothing, for a back end that has a choice.
    virtual void open(std::string_view /*device*/) {}

    // As in "Back end: cuda, on DEVICE".
    [[nodiscard]] virtual std::string device() const = 0;

    // The host memory that a solver would take.
    [[nodiscard]] virtual std::int64_t host_bytes(const Problem& problem) const = 0;

    // Steps for about a second's work or less, of a number that suits the kernel.
    [[nodiscard]] virtual std::int64_t batch(const Problem& problem) const = 0;

    // Throws Refusal, before any other work, if the device has no room.
    [[nodiscard]] virtual std::unique_ptr<Solver> start(const Problem& problem) = 0;

    // Prints warpsim's estimate of these steps: see estimate.hpp.
    virtual void estimate(const Problem& /*problem*/, std::int64_t /*steps*/) {
        throw Refusal("this back end does not run on the simulator");
    }

    // True in the one process that prints and writes files.
    [[nodiscard]] virtual bool leads() const { return true; }
};

// RowSolver::step_rows, by giving an exercise those rows as if they were a whole field.
inline void step_rows_with(Solve* solve, double* field, double* spare, Grid grid, Weights weights,
                           std::int64_t first, std::int64_t count) {
    const std::int64_t offset = (first - 1) * grid.pitch;
    if (solve(field + offset, spare + offset, {count, grid.cols, grid.pitch}, weights, 1) !=
        spare + offset) {
        throw std::runtime_error(
            "a rank steps its rows with heat-serial, or on a GPU with heat-cuda, and that did not "
            "return `spare` after one step. Finish that exercise first.");
    }
}

// Defined by each back end. Throws Refusal if this machine has no device for it.
std::unique_ptr<Backend> make_backend();

}  // namespace heat
