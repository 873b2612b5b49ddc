// How GCC shares out the loops of each OpenACC kernel, from its -fdump-tree-oaccloops file.
#pragma once

#include <string>
#include <vector>

namespace course::directives::detail {

struct OpenAccKernel {
    std::string where;  // "file:line"
    bool serial = false;
    bool gang = false;
    bool vector = false;
    std::vector<std::string> parallel_loops;  // "file:line" of each, outermost first.
};

// The kernels of the answer, whose dumps lie beside the running program.
std::vector<OpenAccKernel> openacc_kernels();

}  // namespace course::directives::detail
