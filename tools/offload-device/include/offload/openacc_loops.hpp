// How GCC shares out the loops of each OpenACC kernel, from its -fdump-tree-oaccloops file.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace offload {

/// GCC's bits for the levels of parallelism.
inline constexpr unsigned gang_level = 1;
inline constexpr unsigned worker_level = 2;
inline constexpr unsigned vector_level = 4;

/// A `loop` directive, or a call of a routine that has loops of its own.
struct OpenAccLoop {
    std::string file;  ///< Without its folder.
    int line = 0;
    unsigned levels = 0;  ///< None if it runs in order.

    [[nodiscard]] std::string where() const { return file + ':' + std::to_string(line); }
};

struct OpenAccFunction {
    std::string where;  ///< "file:line"
    bool routine = false;
    bool serial = false;
    std::vector<OpenAccLoop> loops;  ///< Each before those inside it.
};

std::vector<OpenAccFunction> read_openacc_loops(const std::filesystem::path& dump);

}  // namespace offload
