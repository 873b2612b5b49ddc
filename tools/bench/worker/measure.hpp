// Samples and their statistics, by Google Benchmark.
#pragma once

#include "device.hpp"

namespace bench {

struct Measurement {
    int samples = 0;
    Sample mean;
    Sample noise;  // The standard deviation over the mean.
};

// Runs for a while to bring the clocks up. Returns how many samples the time allows after that.
int warm_up(const Runner& run);

// Calls `run` exactly `samples` times, which is at least 2.
Measurement measure(const Runner& run, int samples);

}  // namespace bench
