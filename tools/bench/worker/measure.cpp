#include "measure.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <vector>

namespace bench {
namespace {

constexpr double warm_up_seconds = 0.025;
constexpr double sampling_seconds = 0.1;
constexpr double fewest_samples = 5;
constexpr double most_samples = 200;

// Keeps two of the aggregates, and prints nothing.
class Collector : public benchmark::BenchmarkReporter {
public:
    bool ReportContext(const Context& /*context*/) override { return true; }

    void ReportRuns(const std::vector<Run>& runs) override {
        for (const Run& run : runs) {
            const Sample value{run.counters.at("host"), run.counters.at("device")};
            if (run.aggregate_name == "mean") measurement.mean = value;
            if (run.aggregate_name == "cv") measurement.noise = value;
        }
    }

    Measurement measurement;
};

}  // namespace

int warm_up(const Runner& run) {
    int runs = 0;
    double spent = 0;
    for (; spent < warm_up_seconds; ++runs) spent += seconds_taken(run);
    return static_cast<int>(
        std::clamp(sampling_seconds / spent * runs, fewest_samples, most_samples));
}

Measurement measure(const Runner& run, int samples) {
    // A repetition is one run, so that the spread is that of single runs, as in NVBench.
    [[maybe_unused]] const auto repetition = [&](benchmark::State& state) {
        while (state.KeepRunning()) {
            const Sample sample = run();
            state.SetIterationTime(sample.device);
            state.counters["host"] = sample.host;
            state.counters["device"] = sample.device;
        }
    };
#ifndef __clang_analyzer__  // It sees a leak, but the library owns what it registers.
    auto* registered = benchmark::RegisterBenchmark("rung", repetition);
    registered->UseManualTime()->Iterations(1)->Repetitions(samples);
#endif
    Collector collector;
    benchmark::RunSpecifiedBenchmarks(&collector, "rung");
    benchmark::ClearRegisteredBenchmarks();
    collector.measurement.samples = samples;
    return collector.measurement;
}

}  // namespace bench
