// `course doctor`: what this machine has, and what each missing piece would unlock.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <thread>

#include "commands.hpp"
#include "editor.hpp"
#include "grading/grader.hpp"
#include "notes.hpp"
#include "system/colour.hpp"
#include "system/gpu.hpp"
#include "system/opencl_devices.hpp"
#include "system/process.hpp"
#include "system/text.hpp"

namespace course {
namespace {

constexpr std::chrono::seconds answer_time{20};

// What one missing piece keeps from the student.
struct Locked {
    Arguments skipped;       // Exercises that cannot pass without it.
    Arguments not_on_a_gpu;  // Exercises that pass, but without their run on a GPU.
    std::string checks;      // What exercises that pass without it are not checked for.
};

void print_heading(const char* title) { fmt::print("{}\n", paint(title, Colour::bold)); }

void print_row(const char* label, bool present, const std::string& text) {
    fmt::print("  {} {:<11}{}\n",
               present ? paint("yes", Colour::green) : paint("no ", Colour::yellow), label, text);
    std::fflush(stdout);
}

// Empty if it is not there.
std::string find_program(const Catalog& catalog, const std::string& name) {
    if (name.find('/') != std::string::npos) return access(name.c_str(), X_OK) == 0 ? name : "";
    Arguments folders = split(environment_variable("PATH"), ':');
    folders.push_back((catalog.root / ".toolchains/sycl/bin").string());
    for (const std::string& folder : folders) {
        const fs::path program = fs::path(folder) / name;
        if (access(program.c_str(), X_OK) == 0) return program.string();
    }
    return "";
}

// The first word of the program's --version that looks like one, as in "12.2.0-14" or "V13.0.88".
std::string version_of(const std::string& program) {
    const Exit exit = run_captured({{program, "--version"}}, answer_time);
    for (const std::string& word : split_lines(replace_all(exit.output, " ", "\n"))) {
        std::string number = word.substr(0, word.find_first_not_of("0123456789."));
        if (number.size() >= 3 && number.find('.') < number.size() - 1) return number;
    }
    return "?";
}

void print_compilers(const Catalog& catalog) {
    struct Program {
        const char* label;
        std::string name;
        const char* purpose;
    };
    const std::vector<Program> programs = {
        {"C++", catalog.cxx, "everything"},
        {"CMake", catalog.cmake, "everything"},
        {"nvcc", catalog.cuda_missing.empty() ? catalog.nvcc.front() : "/no/nvcc", "CUDA"},
        {"hipcc", "hipcc", "HIP"},
        {"icpx", "icpx", "SYCL"},
        {"Oclgrind", "oclgrind", "races and bounds in OpenCL"},
        {"mpirun", "mpirun", "MPI"},
        {"clangd", "clangd", "completion in your editor, which may bring its own"},
    };
    print_heading("Compilers and tools");
    for (const Program& program : programs) {
        const std::string path = find_program(catalog, program.name);
        print_row(program.label, !path.empty(),
                  path.empty() ? fmt::format("for {}", program.purpose)
                               : fmt::format("{:<9} {}", version_of(path), shorten_paths(path)));
    }
}

void print_devices(const Catalog& catalog) {
    print_heading("\nDevices");
    print_row("CPU", true, fmt::format("{} threads", std::thread::hardware_concurrency()));
    const bool has_simulator = catalog.cuda_missing.empty();
    print_row("warpsim", has_simulator,
              has_simulator ? "a simulated GPU: it checks and counts, and does not time"
                            : catalog.cuda_missing);
    const Gpu& gpu = nvidia_gpu();
    if (gpu.missing.empty()) {
        print_row("NVIDIA GPU", true, fmt::format("{} ({})", gpu.name, gpu.architecture()));
    } else if (gpu.unusable.empty()) {
        print_row("NVIDIA GPU", false, "none found, so CUDA runs on warpsim");
    } else {
        print_row("NVIDIA GPU", false, gpu.unusable + " cannot be used, so CUDA runs on warpsim");
    }
    const std::vector<OpenClDevice> devices = opencl_devices();
    for (const OpenClDevice& device : devices) {
        const char* const kind = device.kind == "gpu" ? " (GPU)" : " (CPU)";
        print_row("OpenCL", true, device.name + (device.kind.empty() ? "" : kind));
    }
    if (devices.empty()) print_row("OpenCL", false, "no device");
}

// By cause. Also counts the exercises that can be checked.
std::map<std::string, Locked> locked_exercises(const Catalog& catalog, std::size_t& checkable) {
    std::map<std::string, Locked> locked;
    for (const Recipe& exercise : catalog.exercises) {
        const bool gpu_is_extra = !select_runs(exercise, "sim").empty();
        bool skipped = false;
        for (const Run& run : exercise.runs) {
            const std::string cause = obstacle(run);
            if (cause.empty()) continue;
            if (!run.optional.empty()) {
                locked[cause].checks = run.optional;
                continue;
            }
            const bool extra = run.needs_gpu() && gpu_is_extra;
            if (extra && skipped) continue;
            Arguments& names = extra ? locked[cause].not_on_a_gpu : locked[cause].skipped;
            if (names.empty() || names.back() != exercise.name) names.push_back(exercise.name);
            skipped = skipped || !extra;
        }
        checkable += skipped ? 0 : 1;
    }
    return locked;
}

void print_missing_piece(const std::string& piece, const Arguments& gains) {
    fmt::print("{}", reflow(piece, "  "));
    for (const std::string& gain : gains) fmt::print("{}", reflow("- " + gain, "    "));
}

// The groups of set-up that serve commands, or whose absence CMake cannot see. True if any lacks.
bool print_missing_groups(const Catalog& catalog) {
    const std::map<std::string, std::string> unlocks = {
        {"bench", "./course bench"},
        {"mpi", "./course heat --backend mpi"},
        {"opencl", "OpenCL on the CPU, for the exercises, ./course heat and ./course bench"},
        {"plot", "./course plot"},
        {"sandbox", "./course grade, with its sandbox and zips"},
        {"tex", "./course book and ./course slides"}};
    Command check{{(catalog.root / "tools/setup/install").string(), "--check"}};
    for (const auto& entry : unlocks) check.arguments.push_back(entry.first);
    bool any = false;
    for (const std::string& line : split_lines(run_captured(check, answer_time).output)) {
        const auto entry = unlocks.find(line.substr(0, line.find(':')));
        if (entry == unlocks.end()) continue;
        // Oclgrind and its headers are named above.
        if (line.starts_with("opencl: oclgrind") || line == "opencl: liboclgrind-dev") continue;
        print_missing_piece(fmt::format("{}: run tools/setup/install {}",
                                        line.substr(entry->first.size() + 2), entry->first),
                            {"unlocks " + entry->second});
        any = true;
    }
    return any;
}

void print_missing(const Catalog& catalog) {
    print_heading("\nMissing");
    std::size_t checkable = 0;
    const std::map<std::string, Locked> locked = locked_exercises(catalog, checkable);
    for (const auto& [cause, lost] : locked) {
        Arguments gains;
        if (!lost.skipped.empty()) {
            gains.push_back(fmt::format("unlocks {}", fmt::join(lost.skipped, ", ")));
        }
        if (const std::size_t count = lost.not_on_a_gpu.size(); count > 0) {
            gains.push_back(
                fmt::format("adds a run on a real GPU to {} {}, which you can pass "
                            "without it",
                            count, count == 1 ? "exercise" : "exercises"));
        }
        if (!lost.checks.empty()) gains.push_back("adds the checks for " + lost.checks);
        if (cause == nvidia_gpu().missing) {
            gains.emplace_back("unlocks GPU timings in ./course bench and ./course heat");
        }
        print_missing_piece(cause.starts_with("needs ") ? cause.substr(6) : cause, gains);
    }
    if (!print_missing_groups(catalog) && locked.empty()) fmt::print("  nothing\n");
    fmt::print("\nThis machine can check {} of the {} exercises.\n", checkable,
               catalog.exercises.size());
}

}  // namespace

int doctor_command(Workspace& workspace) {
    workspace.look_again();
    update_compile_commands(workspace);
    print_compilers(workspace.catalog());
    print_devices(workspace.catalog());
    print_missing(workspace.catalog());
    return 0;
}

}  // namespace course
