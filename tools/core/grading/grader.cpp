#include "grading/grader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <random>
#include <stdexcept>
#include <utility>

#include "grading/test_events.hpp"
#include "system/gpu.hpp"
#include "system/process.hpp"
#include "system/text.hpp"

namespace course {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr Seconds build_time_limit{300};
constexpr double gpu_time_factor = 4;  // Sizes are larger there, and the driver has to start.
constexpr std::size_t compiler_lines = 30;
constexpr std::size_t test_lines = 60;

void append(Arguments& arguments, const Arguments& more) {
    arguments.insert(arguments.end(), more.begin(), more.end());
}

unsigned long number_from_environment(const char* name, unsigned long fallback) {
    const std::string text = environment_variable(name);
    if (text.empty()) return fallback;
    unsigned long number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size()) {
        throw std::runtime_error(
            fmt::format("{} is '{}', which is not a whole number", name, text));
    }
    return number;
}

double time_factor() {
    return static_cast<double>(std::max(1UL, number_from_environment("COURSE_TIME_FACTOR", 1)));
}

std::string seed() {
    static const unsigned long value =
        number_from_environment("COURSE_SEED", std::random_device()() % 1'000'000);
    return std::to_string(value);
}

// Headers and OpenCL kernels are part of an answer, but not for this compiler to start from.
bool is_compiled(const fs::path& file) {
    const fs::path extension = file.extension();
    return extension == ".cu" || extension == ".cpp" || extension == ".hip";
}

std::string device_of(const Run& run) {
    return run.gpu == "NVIDIA" && nvidia_gpu().missing.empty() ? nvidia_gpu().name : run.label;
}

// Says why a file cannot be given to a compiler. Empty if it can.
std::string unusable(const fs::path& file, const Recipe& recipe) {
    if (!fs::is_regular_file(file)) {
        return fmt::format("{} is missing. A fresh copy is in {}.", file.string(),
                           recipe.starter_folder().string());
    }
    return why_not_text(file);
}

// What to add to the test's own words when it did not end as a test should.
std::string explain_ending(const Exit& exit, const TestEvents& events, Seconds limit) {
    const std::string place = events.test_case.empty()
                                  ? "before the first test"
                                  : fmt::format("during the test \"{}\"", events.test_case);
    if (exit.timed_out) {
        return fmt::format(
            "The program was stopped after {:.0f} s, {}.\nLook for a loop that never ends. On a "
            "very slow machine, COURSE_TIME_FACTOR=3 triples the limit.",
            limit.count(), place);
    }
    if (exit.signal != 0) {
        return fmt::format("The program crashed ({}) {}.", strsignal(exit.signal), place);
    }
    if (events.failed) return "";
    if (events.all_passed()) {
        return fmt::format("The tests passed, but the program then exited with status {}.",
                           exit.status);
    }
    return fmt::format("The program ended early, with status {}, {}.{}", exit.status, place,
                       exit.status == 0 ? "\nYour code must return, not call exit()." : "");
}

// The test's page shows the failing run. After a hang or a crash there is only warpsim's own.
fs::path keep_page(const fs::path& work, const TestEvents& events, const fs::path& destination) {
    const fs::path page = work / (events.failed ? "failure.html" : "exit.html");
    if (events.all_passed() || !fs::exists(page)) return {};
    write_file(destination, read_file(page));
    return destination;
}

}  // namespace

std::vector<Run> select_runs(const Recipe& recipe, const std::string& device) {
    std::vector<Run> runs;
    std::copy_if(recipe.runs.begin(), recipe.runs.end(), std::back_inserter(runs),
                 [&](const Run& run) {
                     return device.empty() || device == run.name ||
                            device == (run.needs_gpu() ? "gpu" : "sim");
                 });
    return runs;
}

std::string obstacle(const Run& run) {
    if (!run.missing.empty()) return run.missing;
    return run.gpu == "NVIDIA" ? nvidia_gpu().missing : "";
}

Grader::Grader(Recipe recipe, Answer answer)
    : recipe_(std::move(recipe)), answer_(std::move(answer)) {}

Arguments Grader::expand(Arguments arguments, const Run& run, const fs::path& work) const {
    const std::string architecture = (run.needs_gpu() ? nvidia_gpu() : Gpu{}).architecture;
    for (std::string& argument : arguments) {
        argument = replace_all(argument, "{arch}", architecture);
        argument = replace_all(argument, "{program}", (work / "test").string());
        argument = replace_all(argument, "{scratch}", work.string());
        argument = replace_all(argument, "{source_dir}", answer_.folder.string());
    }
    return arguments;
}

const Grader::Build& Grader::build_once(const Run& run) {
    Arguments key = run.compile;
    append(key, run.link);
    const auto [entry, is_new] = builds_.try_emplace(key);
    Build& build = entry->second;
    if (!is_new) return build;
    build.folder = scratch_.path() / run.name;
    fs::create_directory(build.folder);

    const auto step = [&](const Arguments& arguments) {
        // Compilers' own temporary files go where they are removed even after a kill.
        const Command command{arguments, {"TMPDIR=" + build.folder.string()}, build.folder};
        const Seconds limit = build_time_limit * time_factor();
        const Exit exit = answer_.supervisor != nullptr ? answer_.supervisor->build(command, limit)
                                                        : run_captured(command, limit);
        build.log +=
            exit.timed_out ? "The compiler took too long, and was stopped.\n" : exit.output;
        return exit.succeeded();
    };

    Arguments objects;
    for (const std::string& file : recipe_.files) {
        const fs::path source = answer_.folder / file;
        if (const std::string problem = unusable(source, recipe_); !problem.empty()) {
            build.log = problem;
            return build;
        }
        if (!is_compiled(source) || run.compile.empty()) continue;
        objects.push_back((build.folder / (file + ".o")).string());
        Arguments compile = expand(run.compile, run, build.folder);
        std::replace(compile.begin(), compile.end(), std::string("{source}"), source.string());
        std::replace(compile.begin(), compile.end(), std::string("{object}"), objects.back());
        append(compile, run.flags.at(answer_.author));
        if (!step(compile)) return build;
    }

    if (answer_.supervisor != nullptr && !run.link.empty()) {
        if (std::string problem = answer_.supervisor->admit(objects, run.link); !problem.empty()) {
            build.log = std::move(problem);
            return build;
        }
    }

    Arguments link;
    for (const std::string& argument : expand(run.link, run, build.folder)) {
        append(link, argument == "{objects}" ? objects : Arguments{argument});
    }
    build.succeeded = link.empty() || step(link);
    return build;
}

std::optional<Verdict> Grader::build(const Run& run) {
    const Build& build = build_once(run);
    if (build.succeeded) return std::nullopt;
    return Verdict{Outcome::not_compiled, device_of(run),
                   "It does not compile:\n\n" + first_lines(build.log, compiler_lines)};
}

Verdict Grader::grade(const Run& run, const Launch& launch) {
    if (const std::string reason = obstacle(run); !reason.empty()) {
        return {Outcome::skipped, device_of(run), "This " + reason};
    }
    if (std::optional<Verdict> failure = build(run)) return *failure;
    const Build& build = build_once(run);
    const std::string warnings = first_lines(build.log, compiler_lines);
    if (run.link.empty()) return {Outcome::passed, run.label, warnings};

    const fs::path& work = build.folder;
    const fs::path output = answer_.output.empty() ? work : answer_.output;
    const fs::path page = output / "report.html";
    fs::create_directories(output);
    for (const fs::path& stale :
         {work / "events", work / "failure.html", work / "exit.html", page}) {
        fs::remove(stale);
    }

    Command command{.arguments = launch.launcher, .folder = work};
    append(command.arguments, expand(run.launcher, run, work));
    append(command.arguments,
           {(work / "test").string(), "--reporter", "student", "--abort", "--order", "decl"});
    if (!launch.tag.empty()) command.arguments.push_back(launch.tag);
    command.environment = {"COURSE_SEED=" + seed(),
                           "COURSE_ON_GPU=" + std::string(run.needs_gpu() ? "1" : "0"),
                           "COURSE_EVENTS=" + (work / "events").string(),
                           "COURSE_PAGE=" + (work / "failure.html").string(),
                           "COURSE_SOURCE_DIR=" + answer_.folder.string(),
                           "COURSE_OUTPUT_DIR=" + output.string(),
                           "WARPSIM_HTML=" + (work / "exit.html").string(),
                           "WARPSIM_ALLOW="};
    append(command.environment, expand(run.environment, run, work));
    append(command.environment, launch.environment);

    const Seconds limit(recipe_.time_limit * time_factor() *
                        (run.needs_gpu() ? gpu_time_factor : 1));
    const Exit exit = answer_.supervisor != nullptr
                          ? answer_.supervisor->test(command, limit, work / "events")
                          : run_captured(command, limit);
    const TestEvents events = read_test_events(work / "events");

    Verdict verdict{.device = events.device.empty() ? device_of(run) : events.device};
    if (events.skip_reason && !events.failed) {
        verdict.outcome = Outcome::skipped;
        verdict.message = *events.skip_reason;
        return verdict;
    }
    if (!launch.tag.empty() && events.passed > 0 && events.test_case.empty()) {
        return {Outcome::skipped, verdict.device, "The test has no case tagged " + launch.tag};
    }
    verdict.seed = seed();
    verdict.milliseconds = events.milliseconds;
    verdict.message =
        (warnings.empty() ? "" : warnings + '\n') + outer_lines(exit.output, test_lines);
    if (exit.succeeded() && events.all_passed()) {
        verdict.outcome = Outcome::passed;
    } else {
        verdict.message += '\n' + explain_ending(exit, events, limit);
        if (!answer_.output.empty()) verdict.page = keep_page(work, events, page);
    }
    return verdict;
}

std::vector<Verdict> Grader::grade(const std::vector<Run>& runs) {
    std::vector<Verdict> verdicts;
    std::vector<Verdict> absent_gpus;
    for (const Run& run : runs) {
        const Verdict verdict = grade(run);
        const bool skipped = verdict.outcome == Outcome::skipped;
        (skipped && run.needs_gpu() ? absent_gpus : verdicts).push_back(verdict);
        if (!skipped && verdict.outcome != Outcome::passed) break;
    }
    if (!verdicts.empty()) return verdicts;
    // An answer that this machine cannot run may still be one that it can compile.
    for (const Run& run : runs) {
        if (!run.missing.empty()) continue;
        if (std::optional<Verdict> failure = build(run)) return {*failure};
    }
    return absent_gpus;
}

Outcome check_student(const Recipe& recipe, const std::string& device) {
    std::string subject = fmt::format("{}: your {}", recipe.name, recipe.files.front());
    for (std::size_t index = 1; index < recipe.files.size(); ++index) {
        subject += " and " + recipe.files[index];
    }
    Grader grader(recipe, {.folder = recipe.student_folder(), .output = recipe.output});
    std::vector<Verdict> verdicts = grader.grade(select_runs(recipe, device));
    if (verdicts.empty()) {
        verdicts.push_back(
            {Outcome::skipped, device, "This exercise does not run on that device."});
    }
    for (const Verdict& verdict : verdicts) fmt::print("{}", describe(verdict, subject));
    const bool wants_gpu = std::any_of(recipe.runs.begin(), recipe.runs.end(),
                                       [](const Run& run) { return run.gpu == "NVIDIA"; });
    if (wants_gpu && device.empty() && overall(verdicts) != Outcome::skipped) {
        fmt::print("{}", fallback_note());
    }
    return overall(verdicts);
}

}  // namespace course
