// Grades answers as a Slurm job array. The nodes must share the course's and the output's folders.
#pragma once

#include <vector>

#include "schedule.hpp"

namespace course::grade {

struct SlurmOptions {
    int tasks = 32;    // At most.
    Arguments sbatch;  // More options for sbatch, such as --partition=NAME.
};

// Submits the array, and returns when its tasks have ended. They go on if this process does not.
void run_on_slurm(const Catalog& course, const State& state, const std::vector<Job>& jobs,
                  const SlurmOptions& options, bool with_gpu);

// Waits for the array that an earlier run submitted, if it is still in the queue.
void wait_for_slurm(const State& state, const std::vector<Job>& jobs);

}  // namespace course::grade
