// Runs a ladder in workers, so that a rung that crashes, hangs or is wrong takes no other with it.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "entries.hpp"

namespace bench {

// Builds the programs that estimate. Throws if they cannot, or do not know the GPU.
void prepare_estimates(const Options& options);

class Runner {
public:
    explicit Runner(const Options& options) : options_(options) {}

    // `entries` are one ladder's. Those that fail get a fault, and are reported on stderr.
    std::vector<course::Timing> run(std::span<Entry> entries, int size);

    // Whether a rung was lost through a fault of its own, and not for lack of a device or of
    // memory.
    [[nodiscard]] bool lost_any() const { return lost_any_; }

private:
    struct Batch;

    [[nodiscard]] bool cpu_allowed(const Entry& entry, int size) const;
    [[nodiscard]] Words worker_command(const Batch& batch, const fs::path& report) const;
    void run_batch(Batch batch, std::vector<course::Timing>& timings);
    void estimate(Entry& entry, int size, std::vector<course::Timing>& timings);
    void report_faults(std::span<Entry> entries);

    const Options& options_;
    std::set<const Entry*> reported_;
    std::set<const Entry*> checked_;  // At a small size, before their first estimate.
    bool lost_any_ = false;
};

}  // namespace bench
