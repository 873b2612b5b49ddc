#include "openacc_loops.hpp"

#include <cstdio>
#include <filesystem>
#include <fstream>

#include "course/verdict.hpp"

namespace course::directives::detail {
namespace {

constexpr unsigned gang_level = 1;
constexpr unsigned vector_level = 4;

// The lines that matter, with the levels as a bit mask in brackets:
//   Function is OpenACC parallel offload
//   Loop 0(0) /path/to/file.cpp:8          the kernel itself
//     Loop 6(5) /path/to/file.cpp:8        a loop in it
void read_dump(const std::filesystem::path& path, std::vector<OpenAccKernel>& kernels) {
    std::ifstream dump(path);
    for (std::string line; std::getline(dump, line);) {
        unsigned levels = 0;
        if (line.starts_with("Function is ")) {
            kernels.push_back({.serial = line.find("OpenACC serial") != std::string::npos});
        } else if (!kernels.empty() && std::sscanf(line.c_str(), " Loop %*x(%x)", &levels) == 1) {
            OpenAccKernel& kernel = kernels.back();
            const std::string where = line.substr(line.find_last_of("/ ") + 1);
            if (kernel.where.empty()) kernel.where = where;
            if (levels != 0) kernel.parallel_loops.push_back(where);
            kernel.gang = kernel.gang || (levels & gang_level) != 0;
            kernel.vector = kernel.vector || (levels & vector_level) != 0;
        }
    }
}

}  // namespace

std::vector<OpenAccKernel> openacc_kernels() {
    const auto folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    std::vector<OpenAccKernel> kernels;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (entry.path().extension() == ".oaccloops") read_dump(entry.path(), kernels);
    }
    if (kernels.empty()) {
        skip(
            "this compiler does not say how it shares out OpenACC loops, so that was left "
            "unchecked. Install g++ 12, 13 or 14 to have it graded");
    }
    return kernels;
}

}  // namespace course::directives::detail
