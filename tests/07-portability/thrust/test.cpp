#include <course/cuda.hpp>

#include "thrust.hpp"

using namespace course;

namespace {

struct Problem {
    int count;
    std::vector<float> host_predicted = random_values<float>(count, -1, 1);
    std::vector<float> host_observed = random_values<float>(count, -1, 1);
    DeviceBuffer<float> predicted{"predicted", host_predicted};
    DeviceBuffer<float> observed{"observed", host_observed};

    [[nodiscard]] float solve() const {
        return rms_error(predicted.data(), observed.data(), count);
    }

    void require_right(float result) const {
        double total = 0;
        for (int i = 0; i < count; ++i) {
            total += std::pow(double{host_predicted[i]} - host_observed[i], 2);
        }
        // The terms are positive, and in a parallel sum none meets as many as 1,024 additions.
        require_close("the result", result, std::sqrt(total / count),
                      {.relative = (std::min(count, 1024) + 4) * unit_roundoff<float>},
                      {.advice = "A reduction adds in the type of its starting value."});
    }
};

}  // namespace

TEST_CASE("the error is right") {
    for (const int count : sizes({1, 257}, {10'000'019})) {
        CAPTURE(count);
        const Problem problem{count};
        float result = 0;
        run_on_device([&] { result = problem.solve(); });
        problem.require_right(result);
    }
    require_no_leaks();
}

TEST_CASE("the inputs are read once, and nothing but sums is written") {
    const int count = 20'011;
    const Problem problem{count};
    float result = 0;
    const Report report = run_on_device([&] { result = problem.solve(); });
    problem.require_right(result);
    require_sent_to_host_at_most(report, 64, "Only the sum needs to go there.");
    // Two floats, and a little for the blocks' partial sums.
    require_at_most(report,
                    {"global bytes moved per element",
                     {&Counters::global_load_bytes, &Counters::global_store_bytes},
                     {},
                     count},
                    9, "Each algorithm is a pass over memory. Fuse the two into one.");
    require_at_most(report, {"global atomics per element", {&Counters::global_atomics}, {}, count},
                    0.05, "Atomics on one word take turns. Let a reduction add the values.");
    if (!simulated()) return;
    // Thrust's algorithms run as CUB's kernels, or in older versions as its own.
    std::uint64_t read = 0;
    for (const warpsim::Operation& operation : report.operations) {
        if (operation.name.find("cub::") != std::string::npos ||
            operation.name.find("thrust::") != std::string::npos) {
            read += bytes_read(operation, "predicted");
        }
    }
    require(read >= problem.predicted.bytes(),
            "The result is right, but no algorithm of Thrust read the inputs.\nThis exercise is "
            "about the library: let it make the kernel.");
}

TEST_CASE("long arrays work too") {
    const Problem problem{long_length(300'007)};
    CAPTURE(problem.count);
    float result = 0;
    run_on_device([&] { result = problem.solve(); });
    problem.require_right(result);
}

TEST_CASE("67 million elements", "[.time]") {
    expect_work({.bytes_loaded = 8 << 26, .operations = 3 << 26});
    const Problem problem{1 << 26};
    float result = 0;
    time_on_device([&] { result = problem.solve(); });
    problem.require_right(result);
}
