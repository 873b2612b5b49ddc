// The real clangd, on the compile_commands.json that `course` writes.
#include "checkout.hpp"

using namespace course;

namespace {

// Reads the whole file, but tries the editing features, which are slow, on one line only.
Exit clangd(const fs::path& file) {
    return run_captured({{COURSE_CLANGD, "--check=" + file.string(), "--check-lines=1",
                          "--log=error", "--clang-tidy=false", "--enable-config=false"}},
                        std::chrono::minutes(5));
}

void check_exercise(const std::string& name) {
    const Recipe real = load_recipe(real_catalog().build / "recipes" / (name + ".json"));
    if (real.runs.front().compile.empty()) skip_test(real.runs.front().missing);
    const Checkout checkout({name});
    fs::create_directories(checkout.root() / "tools/course");
    fs::copy(real_catalog().root / "tools/course/clangd", checkout.root() / "tools/course/clangd");
    REQUIRE(checkout.course({"jump", name}).status == 0);
    for (const std::string& file : real.files) {
        const Exit exit = clangd(checkout.recipe(name).student_folder() / file);
        INFO(file << '\n' << exit.output);
        CHECK(exit.succeeded());
    }
}

}  // namespace

TEST_CASE("clangd reads the students' files with no error", "[.exercise]") {
    for (const std::string name : {"roofline", "vector-add", "acc-data", "cl-vector-add"}) {
        DYNAMIC_SECTION(name) { check_exercise(name); }
    }
}

TEST_CASE("clangd finds a real mistake, and CMake's own entries are kept") {
    const Checkout checkout({"roofline"});
    write_file(checkout.root() / "build/compile_commands.json",
               R"([{"directory": "/", "file": "/tool.cpp", "command": "c++ tool.cpp"}])");
    REQUIRE(checkout.course({"jump", "roofline"}).status == 0);
    CHECK_THAT(read_file(checkout.root() / "compile_commands.json"),
               ContainsSubstring("/tool.cpp"));
    write_file(checkout.student_file("roofline"), "consteval int answer() { return oops; }\n");
    CHECK_THAT(clangd(checkout.student_file("roofline")).output,
               ContainsSubstring("'oops'") && !ContainsSubstring("consteval"));
}
