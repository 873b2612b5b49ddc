// The command line and what it prints.
#include <utility>

#include "run_heat.hpp"
#include "system/files.hpp"
#include "system/gpu.hpp"

TEST_CASE("the default run names its back end and meets the control value") {
    const course::Exit exit = run_heat("");
    const bool has_gpu = course::nvidia_gpu().missing.empty();
    expect(exit, 0,
           {has_gpu ? "Back end: cuda-tuned, on " : "Back end: openmp, on the CPU",
            "Average temperature, start: 59.763305\n", "Average temperature at end: 59.281239\n",
            "Control temperature at end: 59.281239\nIterations took ",
            " seconds.\nThroughput: ", " GLUP/s\n"});
    CHECK_FALSE(says(exit, "warpsim"));
    CHECK(says(exit, "--estimate") == !has_gpu);
}

TEST_CASE("other problems have no control value") {
    const course::Exit exit = run_heat("010 10 0 --device cpu");
    expect(exit, 0, {"Throughput: 0.0 GLUP/s"});
    CHECK_FALSE(says(exit, "Control"));
    // Ten rows, not eight: 9 cells of the 100 are in the disc.
    expect(exit, 0, {"start: 59.600000"});
}

TEST_CASE("bad arguments are refused by name") {
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"10 10", "all of ROWS COLS STEPS"},
        {"1 2 3 4", "all of ROWS COLS STEPS"},
        {"0 10 10", "ROWS must be a whole number from 1"},
        {"10 -3 10", "COLS must be"},
        {"10 10 1.5", "STEPS must be"},
        {"10 10 ten", "not 'ten'"},
        {"99999999999999999999 1 1", "ROWS must be"},
        {"4294967296 4294967296 1", "the grid is too large"},
        {"3000000 3000000 1 --device cpu", "GiB of memory"},
        {"--backend fortran", "Choose from: cuda-tuned, cuda-temporal, cuda-tiled, cuda, "},
        {"--backend opencl --device sim", "does not run on --device sim"},
        {"--backend serial --device sim", "does not run on --device sim"},
        {"--device tpu", "--device"},
        {"--dt 1e-4", "unstable: with this --dx and --dy it can be at most 5e-05"},
        {"--dx nan", "--dx must be a number"},
        {"--dy 0", "--dy must be a number"},
        {"--frames 3", "--png"},
        {"--fast", "--fast"},
        {"--estimate --verify", "--verify does not go with --estimate"},
        {"--estimate --png pictures", "--png does not go with --estimate"},
        {"--estimate --field random", "--field does not go with --estimate"},
        {"--estimate --device gpu", "--device gpu does not go with --estimate"},
        {"--estimate --backend openmp", "openmp cannot be estimated"},
        {"--estimate --backend mpi", "mpi cannot be estimated"},
        {"5 5 0 --estimate", "at least one step"},
        {"--gpu h100", "requires --estimate"},
        {"--depth 7", "--depth must be even"},
        {"--depth 32", "--depth must be a whole number from 2 to 30"},
    };
    for (const auto& [words, text] : cases) {
        INFO(words);
        const course::Exit exit = run_heat(words);
        expect(exit, 2, {text});
        CHECK_FALSE(says(exit, "Average"));
    }
    expect(run_heat("4 4 4 --dt 5e-05 --device cpu"), 0, {"Throughput"});
}

TEST_CASE("pictures are named by step, and do not change the result") {
    const course::ScratchFolder scratch;
    const auto names = [](const course::fs::path& folder) {
        std::string text;
        for (const auto& path : course::list_folder(folder)) text += path.filename().string() + " ";
        return text;
    };
    const course::fs::path folder = scratch.path() / "mes images" / "été";
    expect(run_heat("257 513 37 --device cpu --frames 3 --png", {folder}), 0, {"end: 61.690485"});
    CHECK(names(folder) == "heat-00.png heat-12.png heat-24.png heat-37.png ");

    expect(run_heat("1 1 2 --device cpu --png", {scratch.path() / "few"}), 0, {});
    CHECK(names(scratch.path() / "few") == "heat-0.png heat-1.png heat-2.png ");

    expect(run_heat("5 5 5 --device cpu --png", {folder / "heat-00.png"}), 2,
           {"cannot write pictures to"});
}
