#include "programs.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "build/builder.hpp"
#include "system/gpu.hpp"
#include "system/text.hpp"

namespace heat {
namespace {

namespace fs = course::fs;

constexpr const char* chapter = "08-stencil";
constexpr const char* oldest_architecture = "sm_75";

// C++ that defines heat::embedded_text as the text of `file`, less a byte order mark.
std::string embedding(const fs::path& file) {
    const std::string text = course::read_file(file);
    std::string literal;
    for (const unsigned char byte : text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0)) {
        literal += fmt::format("\\x{:02x}", byte);
    }
    return "namespace heat { extern const char* const embedded_text = \"" + literal + "\"; }\n";
}

}  // namespace

Programs::Programs(bool mine)
    : mine_(!is_installed() && (mine || !workspace_.catalog().has_solutions())),
      entries_(workspace_.catalog().heat) {
    if (mine_) std::erase_if(entries_, [](const Entry& entry) { return !entry.is_exercise; });
}

std::string Programs::path_of(const Entry& entry) const {
    const fs::path folder = workspace_.catalog().build / "tools/heat/programs";
    return folder / (entry.target() + (mine_ ? "-mine" : "")) / entry.target();
}

std::string Programs::why_absent(const Entry& entry) const {
    if (is_installed() && !entry.missing.empty()) return "was not built for this installation";
    if (!entry.missing.empty()) return entry.missing;
    return entry.device == "gpu" ? course::nvidia_gpu().missing : "";
}

std::string Programs::compile(const Entry& entry, const std::string& architecture,
                              const fs::path& program) const {
    const course::Catalog& catalog = workspace_.catalog();
    const fs::path exercises = catalog.root / "chapters" / chapter;
    const fs::path solvers = mine_ ? exercises : catalog.root / "solutions" / chapter;
    course::BuildRequest request{.folder = program.parent_path(),
                                 .program = program.filename(),
                                 .include_folders = {exercises, solvers},
                                 .author = mine_ ? "student" : "solution",
                                 .architecture = architecture,
                                 .keeps_program = true};
    for (const fs::path source : entry.sources) {
        const fs::path file = solvers / source;
        if (!fs::exists(file)) return course::shorten_paths(file.string() + " is missing");
        request.include_folders.push_back(exercises / source.parent_path());
        if (file.extension() == ".cl") {
            request.generated["embedded.cpp"] = embedding(file);
        } else {
            request.sources.push_back(file);
        }
    }
    const course::Build build = course::build_program(catalog, entry, request);
    if (build.succeeded) return "";
    return "it does not compile\n" +
           course::indent(course::first_lines(course::shorten_paths(build.log), 12), "  ");
}

std::string Programs::build(const Entry& entry) {
    if (is_installed()) return "";
    if (!fs::exists(path_of(entry))) fmt::print(stderr, "Building {}...\n", entry.name);
    workspace_.build({entry.target()});
    // The first rank of an MPI job compiles, and the others find the program up to date.
    fs::create_directories(fs::path(path_of(entry)).parent_path());
    const course::FileLock lock(path_of(entry) + ".lock");
    return compile(entry, "", path_of(entry));
}

void Programs::build_into(const Entry& entry, const fs::path& folder) const {
    Entry installed = entry;
    for (std::string& word : installed.link) {
        const bool own_folder = workspace_.catalog().owns(word) && fs::is_directory(word);
        if (own_folder) word = "$ORIGIN/../../../../../../lib";  // The run path to warpsim.
    }
    const std::string fault = compile(installed, oldest_architecture,
                                      fs::absolute(folder) / entry.target() / entry.target());
    if (!fault.empty()) throw std::runtime_error(entry.name + ": " + fault);
}

}  // namespace heat
