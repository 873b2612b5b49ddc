// `course heat`: chooses a back end, builds it, and hands over to it. Only that one is built, so a
// file that does not compile, or a toolchain that is missing, stops no other.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "backend.hpp"
#include "options.hpp"
#include "programs.hpp"
#include "system/gpu.hpp"
#include "system/process.hpp"
#include "system/text.hpp"

namespace heat {
namespace {

using namespace std::chrono_literals;

void list_backends(const Programs& programs) {
    for (const Entry& entry : programs.entries()) {
        const std::string absent = programs.why_absent(entry);
        fmt::print("{:<16} {:<4} {}\n", entry.name, entry.device,
                   absent.empty() ? "ready" : absent);
    }
}

// The back ends that the options allow and the machine has, fastest first.
std::vector<Entry> candidates(const Programs& programs, const Options& options) {
    std::vector<Entry> entries = programs.entries();
    if (!options.backend.empty()) {
        std::erase_if(entries, [&](const Entry& entry) { return entry.name != options.backend; });
    } else {
        std::erase_if(entries, [](const Entry& entry) { return entry.by_name; });
    }
    if (entries.empty()) {
        std::vector<std::string> names;
        for (const Entry& entry : programs.entries()) {
            if (std::ranges::count(names, entry.name) == 0) names.push_back(entry.name);
        }
        throw Refusal(fmt::format("there is no back end '{}'. Choose from: {}", options.backend,
                                  fmt::join(names, ", ")));
    }

    std::erase_if(entries, [&](const Entry& entry) {
        if (entry.device == "any") return options.device == "sim";
        return options.device.empty() ? entry.device == "sim" : entry.device != options.device;
    });
    if (entries.empty()) {
        throw Refusal(
            fmt::format("{} does not run on --device {}", options.backend, options.device));
    }

    const Entry first = entries.front();
    std::erase_if(entries, [&](const Entry& entry) { return !programs.why_absent(entry).empty(); });
    if (entries.empty()) {
        const bool simulate = std::ranges::any_of(programs.entries(), [&](const Entry& entry) {
            return entry.name == first.name && entry.device == "sim" && entry.missing.empty();
        });
        throw Refusal(fmt::format(
            "{} cannot run here: {}{}", first.name, programs.why_absent(first),
            simulate ? "\nTo run it on the simulator, choose a small grid and add --device sim."
                     : ""));
    }
    return entries;
}

// Tries a back end on a small problem, where a crash or a hang does no harm. Returns what is wrong.
std::string try_out(const Programs& programs, const Entry& entry, const std::string& device) {
    course::Command command{{programs.path_of(entry), "1", "1", "0", "--self-check"}};
    if (!device.empty()) command.arguments.push_back("--device=" + device);
    const course::Exit exit = course::run_captured(command, 60s);
    if (entry.by_name && exit.status == 2) return "";  // It has no device, and will say so itself.
    if (exit.succeeded() && exit.output.find(self_check_passed) != std::string::npos) return "";
    if (exit.timed_out) return "it did not finish a small problem within a minute";
    if (exit.signal != 0) return fmt::format("it crashed ({})", strsignal(exit.signal));
    if (exit.output.empty()) return "it ended before it had a result";
    return course::first_lines(course::replace_all(exit.output, "heat: ", ""), 12);
}

// On stderr, so that the results stand alone, and once for all the ranks of an MPI job.
void say_what_runs(const Programs& programs, const Options& options) {
    const std::string rank =
        course::environment_variable("PMIX_RANK", course::environment_variable("PMI_RANK", "0"));
    if (rank != "0" || options.bench_samples > 0) return;
    fmt::print(stderr, "Running {}.\n",
               programs.mine() ? "your files in chapters/08-stencil" : "the course's solutions");
    const std::string note = course::trim(course::fallback_note());
    if (options.device.empty() && !note.empty()) fmt::print(stderr, "{}\n", note);
}

void build_all(const Programs& programs, const Options& options) {
    for (const Entry& entry : programs.entries()) {
        if (entry.missing.empty() && (options.backend.empty() || options.backend == entry.name) &&
            (options.device.empty() || options.device == entry.device)) {
            programs.build_into(entry, options.build_into);
        }
    }
}

void launch(const Options& options, std::vector<std::string> arguments) {
    Programs programs(options.mine);
    if (options.list) return list_backends(programs);
    if (!options.build_into.empty()) return build_all(programs, options);

    const bool choosing = options.backend.empty();
    for (const Entry& entry : candidates(programs, options)) {
        std::string fault = programs.build(entry);
        // A process that mpirun started can join its job only once, so MPI gets no trial.
        const bool on_trial = (choosing || programs.mine()) && entry.name != "mpi";
        if (fault.empty() && on_trial) fault = try_out(programs, entry, options.device);
        if (fault.empty()) {
            arguments.front() = programs.path_of(entry);
            if (choosing) arguments.insert(arguments.begin() + 1, {"--backend", entry.name});
            say_what_runs(programs, options);
            course::hand_over({arguments});
        }
        fault = course::trim(fault);
        if (programs.mine())
            fault += fmt::format("\n  For more: ./course check heat-{}", entry.name);
        if (!choosing) throw std::runtime_error(fmt::format("{}: {}", entry.name, fault));
        fmt::print(stderr, "Passing over {}: {}\n", entry.name, fault);
    }
    throw std::runtime_error("no back end works yet");
}

}  // namespace
}  // namespace heat

int main(int count, char** values) {
    return heat::run_with_options(count, values, [&](const heat::Options& options) {
        try {
            heat::launch(options, {values, values + count});
        } catch (const course::Interrupted& interrupted) {
            std::_Exit(128 + interrupted.signal);
        }
    });
}
