#include <fmt/format.h>

#include <cstdio>
#include <stdexcept>

#include "commands.hpp"
#include "grading/gpu_checks.hpp"

namespace course {
namespace {

// The one that belongs to our toolkit, if that came with one.
std::string compute_sanitizer(const Catalog& catalog) {
    const fs::path own = fs::path(catalog.nvcc.front()).replace_filename("compute-sanitizer");
    return fs::exists(own) ? own.string() : "compute-sanitizer";
}

}  // namespace

int verify_command(Workspace& workspace, const VerifyOptions& options) {
    if (!fs::is_directory(workspace.catalog().root / "solutions")) {
        throw std::runtime_error("verify needs solutions/, which this edition lacks");
    }
    GateOptions gate = options.gate;
    gate.verbose = gate.verbose || !gate.only.empty();

    std::vector<Verdict> results;
    std::vector<Timing> timings;
    const fs::path csv = options.csv.empty() ? "" : results_file(options.csv);
    for (const Recipe& listed :
         options.names.empty() ? workspace.catalog().exercises : workspace.find(options.names)) {
        const Recipe exercise = workspace.prepare(listed);
        if (options.sanitize) {
            results.push_back(
                {sanitize_solution(exercise, compute_sanitizer(workspace.catalog()))});
        }
        if (options.time) results.push_back({time_solution(exercise, timings)});
        if (!options.sanitize && !options.time) results.push_back({run_gate(exercise, gate)});
        std::fflush(stdout);
    }
    // With nothing timed, an older file of that name is worth more than an empty one.
    if (!csv.empty() && !timings.empty()) write_file(csv, timings_csv(timings));
    return exit_status(overall(results));
}

}  // namespace course
