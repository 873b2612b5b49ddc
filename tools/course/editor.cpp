#include "editor.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "system/process.hpp"
#include "system/text.hpp"

namespace course {
namespace {

// Of the real compiler's options, those that decide how a file reads and that clang shares.
Arguments reading_options(const Recipe& exercise) {
    Arguments options = {"-I" + exercise.student_folder().string()};
    const auto run = std::find_if(exercise.runs.begin(), exercise.runs.end(),
                                  [](const Run& entry) { return !entry.compile.empty(); });
    if (run == exercise.runs.end()) return options;
    for (auto word = run->compile.begin(); word != run->compile.end(); ++word) {
        if (*word == "-isystem" && word + 1 != run->compile.end()) {
            options.push_back("-isystem" + *++word);
        } else if (*word == "-fsycl") {
            const fs::path include = fs::path(run->compile.front()).parent_path() / "../include";
            options.push_back("-isystem" + include.string());
        } else if (word->starts_with("-I") || word->starts_with("-D") || *word == "-fopenmp" ||
                   word->starts_with("-isystem") || word->starts_with("-idirafter")) {
            options.push_back(*word);
        }
    }
    return options;
}

// Empty if there is no such compiler.
std::string ask_compiler(const std::string& compiler, const std::string& question) {
    const Exit exit = run_captured({{compiler, question}}, std::chrono::seconds(30));
    return exit.succeeded() ? trim(exit.output) : "";
}

// clang knows only the toolkits that came out before it, and only in NVIDIA's own layout. So it is
// told the headers one by one, and tools/course/clangd stands in for those that it wants and lacks.
Arguments cuda_options(const Catalog& catalog) {
    Arguments options = {"-xcuda",
                         "-std=c++17",
                         "--cuda-host-only",
                         "--cuda-gpu-arch=sm_80",
                         "-nocudainc",
                         "-nocudalib",
                         "--no-cuda-version-check",
                         "-Wno-unknown-cuda-version",
                         "-Xclang",
                         "-fcuda-allow-variadic-functions"};
    for (const std::string& folder : catalog.cuda_includes) {
        append(options, {"-isystem" + folder, "-isystem" + folder + "/cccl"});
    }
    const fs::path stand_ins = catalog.root / "tools/course/clangd";
    append(options,
           {"-idirafter" + stand_ins.string(), "-include", (stand_ins / "cuda.hpp").string()});
    return options;
}

// omp.h and openacc.h come with g++, and use a form of attribute that clang lacks.
Arguments host_options(const std::string& compiler) {
    Arguments options = {"-xc++", "-std=c++20", "-D__malloc__(...)=__malloc__"};
    const fs::path own = ask_compiler(compiler, "-print-file-name=include");
    if (own.is_absolute()) options.push_back("-idirafter" + own.string());
    return options;
}

bool is_up_to_date(const fs::path& database, const Catalog& catalog) {
    std::error_code absent;
    if (!fs::is_regular_file(fs::symlink_status(database, absent))) return false;
    std::vector<fs::path> sources = list_folder(catalog.build / "recipes");
    for (const char* name : {"compile_commands.json", "catalog.json", "bin/course"}) {
        sources.push_back(catalog.build / name);
    }
    const fs::file_time_type written = fs::last_write_time(database);
    return std::all_of(sources.begin(), sources.end(), [&](const fs::path& source) {
        return fs::last_write_time(source, absent) <= written;
    });
}

}  // namespace

void update_compile_commands(const Workspace& workspace) {
    const Catalog& catalog = workspace.catalog();
    const fs::path database = catalog.root / "compile_commands.json";
    if (is_up_to_date(database, catalog)) return;

    const Arguments host = host_options(catalog.cxx);
    const Arguments cuda = cuda_options(catalog);
    const Arguments opencl = {"-xcl", "-cl-std=CL1.2", "-Xclang", "-finclude-default-header"};
    const Arguments warnings = {"-Wall", "-Wextra", "-Wno-unused", "-Wno-unused-parameter",
                                "-Wno-unknown-pragmas"};

    nlohmann::json entries = nlohmann::json::array();
    for (const Recipe& exercise : catalog.exercises) {
        for (const fs::path& folder : {exercise.student_folder(), exercise.solution_folder()}) {
            if (!fs::is_directory(folder)) continue;
            for (const std::string& file : exercise.files) {
                const bool is_cuda = file.ends_with(".cu") || file.ends_with(".hip");
                Arguments arguments = {catalog.cxx};
                append(arguments, file.ends_with(".cl") ? opencl : (is_cuda ? cuda : host));
                append(arguments, reading_options(exercise));
                append(arguments, warnings);
                append(arguments, {"-c", (folder / file).string()});
                entries.push_back({{"directory", folder.string()},
                                   {"file", (folder / file).string()},
                                   {"arguments", arguments}});
            }
        }
    }
    if (const fs::path own = catalog.build / "compile_commands.json"; fs::exists(own)) {
        // CMake may be rewriting it just now. It will then be the newer, and be read next time.
        const auto more = nlohmann::json::parse(read_file(own), nullptr, false);
        if (more.is_array()) entries.insert(entries.end(), more.begin(), more.end());
    }
    write_file(database,
               entries.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

}  // namespace course
