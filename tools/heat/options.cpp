#include "options.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <cstdio>
#include <limits>
#include <new>
#include <optional>
#include <vector>

#include "backend.hpp"
#include "system/estimated_run.hpp"

namespace heat {
namespace {

// Far beyond any one machine, and far short of overflowing a count of bytes.
constexpr std::int64_t most_cells = std::int64_t{1} << 44;
constexpr std::int64_t most_steps = 1'000'000'000'000;
constexpr std::int64_t most_frames = 10'000;
constexpr int greatest_depth = 30;  // The exercise's tiles have 64 - 2 * depth columns.

// Numbers stay text until `number` reads them: CLI11 would take 010 for 8, and accept NaN.
struct Words {
    std::vector<std::string> size;
    std::string field = "disc";
    std::string seed = "1";
    std::string dx = "0.01";
    std::string dy = "0.01";
    std::string dt;
    std::string frames = "10";
    std::optional<std::string> depth;
};

template <typename T>
T number(std::string_view name, const std::string& text, T least, T most) {
    T value{};
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (error == std::errc{} && stop == end && value >= least && value <= most) return value;
    throw Refusal(fmt::format("{} must be a {}number from {} to {}, not '{}'", name,
                              std::is_integral_v<T> ? "whole " : "", least, most, text));
}

double time_step(const std::string& text, double dx, double dy) {
    const double limit = stable_dt(dx, dy);
    if (text.empty()) return limit;
    const double dt = number("--dt", text, 1e-30, 1e30);
    if (dt > limit * (1 + 1e-14)) {  // The limit itself, typed in, may differ by a rounding.
        throw Refusal(fmt::format(
            "--dt {} is unstable: with this --dx and --dy it can be at most {:.15g}", text, limit));
    }
    return std::min(dt, limit);
}

int depth_of(const std::string& text) {
    const int depth = number("--depth", text, 2, greatest_depth);
    if (depth % 2 != 0) throw Refusal("--depth must be even, so that pairs of cells stay aligned");
    return depth;
}

// An estimate computes no temperatures, and runs on the simulator.
void refuse_what_an_estimate_ignores(const CLI::App& app, const Options& options) {
    for (const char* name : {"--verify", "--png", "--field", "--seed", "--dx", "--dy", "--dt"}) {
        if (app.count(name) == 0) continue;
        throw Refusal(fmt::format(
            "{} does not go with --estimate, which computes no temperatures. To compute them with "
            "no GPU, choose a small grid and use --device sim.",
            name));
    }
    if (!options.device.empty() && options.device != "sim") {
        throw Refusal(
            fmt::format("--device {} does not go with --estimate, which runs on the simulator",
                        options.device));
    }
    if (options.list) throw Refusal("--list does not go with --estimate");
    if (options.gpu.empty()) throw Refusal("--gpu needs a name or a file");
    if (options.steps == 0) throw Refusal("--estimate needs at least one step");
}

void interpret(Words words, Options& options) {
    if (words.size.empty() && options.estimate) words.size = {"16384", "16384", "240"};
    if (words.size.empty()) words.size = {"2000", "2000", "500"};
    if (words.size.size() != 3) throw Refusal("give all of ROWS COLS STEPS, or none of them");
    const auto rows = number<std::int64_t>("ROWS", words.size[0], 1, most_cells);
    const auto cols = number<std::int64_t>("COLS", words.size[1], 1, most_cells);
    options.steps = number<std::int64_t>("STEPS", words.size[2], 0, most_steps);
    if (rows > most_cells / cols) {
        throw Refusal(fmt::format("the grid is too large: {} x {} is more than {} cells", rows,
                                  cols, most_cells));
    }
    options.frames = number<std::int64_t>("--frames", words.frames, 1, most_frames);
    if (words.depth) options.depth = depth_of(*words.depth);
    if (words.depth && options.backend.empty()) options.backend = "cuda-temporal";

    const auto seed =
        number<std::uint64_t>("--seed", words.seed, 0, std::numeric_limits<std::uint64_t>::max());
    const double dx = number("--dx", words.dx, 1e-12, 1e12);
    const double dy = number("--dy", words.dy, 1e-12, 1e12);
    const bool disc = words.field == "disc";
    options.problem = {rows, cols, weights_for(dx, dy, time_step(words.dt, dx, dy)),
                       disc ? disc_field(rows, cols) : random_field(seed)};
    options.is_control = rows == 2000 && cols == 2000 && options.steps == 500 && disc && dx == dy &&
                         words.dt.empty();
}

// Empty if the user asked for help, and has had it.
std::optional<Options> parse(int count, char** values) {
    Options options{.gpu = course::default_estimated_gpu};
    Words words;
    CLI::App app("Solves the heat equation on a plate, and says how fast.", "./course heat");
    app.add_option("size", words.size,
                   "ROWS COLS STEPS; by default 2000 2000 500, or for an estimate 16384 16384 240")
        ->type_name("");
    app.add_option("--backend", options.backend, "One of those in --list; by default the fastest")
        ->type_name("NAME");
    app.add_option("--device", options.device, "Where to run; the simulator only if you ask")
        ->check(CLI::IsMember({"cpu", "gpu", "sim"}));
    app.add_flag("--mine", options.mine, "Use your files in chapters/08-stencil");
    CLI::Option* list = app.add_flag("--list", options.list, "List the back ends, fastest first");
    CLI::Option* estimate = app.add_flag("--estimate", options.estimate,
                                         "Estimate the CUDA back ends' speed, with no GPU");
    app.add_option("--gpu", options.gpu, "h100 (the default), h200, or a file from calibrate")
        ->type_name("NAME")
        ->check([](const std::string& name) { return name.empty() ? "needs a name" : ""; })
        ->needs(estimate);
    app.add_option("--depth", words.depth, "Steps in one launch of cuda-temporal or cuda-tuned")
        ->type_name("N")
        ->excludes(list);
    app.add_flag("--verify", options.verify, "Compare every cell with the serial solver's");
    CLI::Option* png =
        app.add_option("--png", options.png_folder, "Write pictures of the field to this folder")
            ->type_name("DIR");
    app.add_option("--frames", words.frames, "Pictures after the first; 10 by default")
        ->type_name("N")
        ->needs(png);
    app.add_option("--field", words.field, "The starting field; disc by default")
        ->check(CLI::IsMember({"disc", "random"}));
    app.add_option("--seed", words.seed, "For --field random; 1 by default")->type_name("N");
    app.add_option("--dx", words.dx, "Between columns; 0.01 by default")->type_name("X");
    app.add_option("--dy", words.dy, "Between rows; 0.01 by default")->type_name("X");
    app.add_option("--dt", words.dt, "The time step; by default the longest stable one")
        ->type_name("X");
    app.add_option("--build-into", options.build_into)->group("");
    app.add_flag("--self-check", options.self_check)->group("");
    app.add_option("--bench-samples", options.bench_samples)->group("");
    app.footer(
        "Examples:\n"
        "  ./course heat 400 400 20000 --png pictures\n"
        "  ./course heat 257 513 37 --mine --field random --dy 0.0125 --dt 4e-5 --verify\n"
        "  ./course heat --mine --estimate\n"
        "  mpirun -n 4 ./course heat --backend mpi");
    try {
        app.parse(count, values);
    } catch (const CLI::CallForHelp& help) {
        app.exit(help);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        throw Refusal(fmt::format("{} (--help lists the options)", error.what()));
    }
    if (png->count() > 0 && options.png_folder.empty()) throw Refusal("--png needs a folder");
    interpret(words, options);
    if (options.estimate) refuse_what_an_estimate_ignores(app, options);
    return options;
}

int complain(const char* message, int status) {
    std::fflush(stdout);
    fmt::print(stderr, "heat: {}\n", message);
    return status;
}

}  // namespace

int run_with_options(int count, char** values, const std::function<void(const Options&)>& run) {
    try {
        if (const std::optional<Options> options = parse(count, values)) run(*options);
        return 0;
    } catch (const Refusal& refusal) {
        return complain(refusal.what(), 2);
    } catch (const std::bad_alloc&) {
        return complain("the grid is too large: the system refused the memory for it", 2);
    } catch (const std::exception& error) {
        return complain(error.what(), 1);
    }
}

}  // namespace heat
