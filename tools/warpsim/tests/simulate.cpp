#include "simulate.hpp"

#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace warpsim::test {
namespace {

std::string shell_words(const Words& words) {
    std::string text;
    for (const std::string& word : words) {
        text += " '";
        for (const char c : word) text += c == '\'' ? "'\\''" : std::string(1, c);
        text += '\'';
    }
    return text;
}

}  // namespace

std::string read_file(const fs::path& path) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
}

ScratchFolder::ScratchFolder() {
    std::string name = fs::temp_directory_path() / "warpsim-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
    path = name;
}

ScratchFolder::~ScratchFolder() { fs::remove_all(path); }

Outcome simulate(const fs::path& program, const Words& arguments, const Words& environment,
                 const fs::path& folder) {
    const ScratchFolder scratch;
    const auto file = [&](const char* name) { return (scratch.path / name).string(); };
    const std::string command =
        "exec timeout 300 env -C" +
        shell_words({folder.empty() ? scratch.path : folder, "WARPSIM_REPORT=" + file("report"),
                     "WARPSIM_HTML=" + file("page")}) +
        shell_words(environment) + shell_words({WARPSIM_TEST_PROGRAMS / program}) +
        shell_words(arguments) + " >" + shell_words({file("out")}) + " 2>" +
        shell_words({file("errors")});
    const int status = std::system(command.c_str());
    const std::string report = read_file(file("report"));
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
            read_file(file("out")), read_file(file("errors")),
            nlohmann::json::parse(report.empty() ? "null" : report), read_file(file("page"))};
}

}  // namespace warpsim::test
