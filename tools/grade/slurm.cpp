#include "slurm.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <thread>

#include "plain_text.hpp"
#include "system/process.hpp"
#include "system/text.hpp"

namespace course::grade {
namespace {

constexpr std::chrono::minutes slurm_time_limit{5};
constexpr std::chrono::seconds longest_pause{30};  // The controller is everyone's.

// The array is found by its name, which is on disk before it is submitted: a kill cannot lose it.
fs::path name_file(const State& state) { return state.folder / "slurm/job-name"; }

bool is_queued(const std::string& name) {
    const Exit exit =
        run_captured({{"squeue", "--noheader", "--format=%j", "--name=" + name}}, slurm_time_limit);
    if (!exit.succeeded()) {
        throw std::runtime_error(fmt::format(
            "squeue failed: {}\nThe job {} goes on. Run the same command again to collect it.",
            trim(exit.output), name));
    }
    return exit.output.find(name) != std::string::npos;
}

}  // namespace

void wait_for_slurm(const State& state, const std::vector<Job>& jobs) {
    if (!fs::exists(name_file(state))) return;
    const std::string name = read_file(name_file(state));
    fmt::print(
        stderr,
        "Waiting for Slurm. If you stop this, the job goes on, and the same command collects "
        "it.\nTo cancel it: scancel --name {}\n",
        name);
    Progress progress(state, jobs);
    for (std::chrono::seconds pause{1}; is_queued(name); pause = std::min(++pause, longest_pause)) {
        progress.update();
        std::this_thread::sleep_for(pause);
    }
    progress.update();
    fs::remove(name_file(state));
}

void run_on_slurm(const Catalog& course, const State& state, const std::vector<Job>& jobs,
                  const SlurmOptions& options, bool with_gpu) {
    const fs::path folder = state.folder / "slurm";
    fs::remove_all(folder);
    const std::size_t tasks = std::min(jobs.size(), static_cast<std::size_t>(options.tasks));
    std::vector<std::vector<Job>> shares(tasks);
    for (std::size_t index = 0; index < jobs.size(); ++index) {
        shares[index * tasks / jobs.size()].push_back(jobs[index]);
    }
    for (std::size_t task = 0; task < tasks; ++task) {
        write_tests(course, state, shares[task], folder / std::to_string(task));
    }
    write_file(folder / "task.sh", R"(#!/bin/sh
cd "$SLURM_ARRAY_TASK_ID" || exit
"$1" --parallel "${SLURM_CPUS_PER_TASK:-1}" --timeout 86400 --output-on-failure
status=$?
# 8 only says that some answers failed.
[ $status = 8 ] || exit $status
)");
    fs::create_directories(state.folder / "logs");
    const std::string logs = replace_all((state.folder / "logs").string(), "%", "%%");

    const std::string name = "course-grade-" + new_secret().substr(0, 8);
    Command sbatch{{"sbatch"}, {}, folder};
    const auto asks_for_gpu = [](const std::string& option) {
        return option.starts_with("--gres") || option.starts_with("--gpus") ||
               option.starts_with("-G");
    };
    if (with_gpu && std::none_of(options.sbatch.begin(), options.sbatch.end(), asks_for_gpu)) {
        sbatch.arguments.emplace_back("--gres=gpu:1");
    }
    sbatch.arguments.insert(sbatch.arguments.end(), options.sbatch.begin(), options.sbatch.end());
    sbatch.arguments.insert(sbatch.arguments.end(),
                            {"--job-name=" + name, fmt::format("--array=0-{}", tasks - 1),
                             "--output=" + logs + "/slurm-%A_%a.log", "--chdir=" + folder.string(),
                             "task.sh", course.ctest});
    write_file(name_file(state), name);
    const Exit exit = run_captured(sbatch, slurm_time_limit);
    if (!exit.succeeded()) {
        if (!exit.timed_out) fs::remove(name_file(state));
        throw std::runtime_error("sbatch failed: " + trim(exit.output));
    }
    fmt::print(stderr, "{}, an array of {}.\n", trim(exit.output), tasks);
    wait_for_slurm(state, jobs);
}

}  // namespace course::grade
