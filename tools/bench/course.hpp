// The workspace that is measured.
#pragma once

#include "workspace/workspace.hpp"

namespace bench {

namespace fs = std::filesystem;
using Words = course::Arguments;

inline course::Workspace& workspace() {
    static course::Workspace own;
    return own;
}

inline const course::Catalog& catalog() { return workspace().catalog(); }

// Where the rungs' files are. The tests set the variable.
inline fs::path source_root() {
    return course::environment_variable("COURSE_BENCH_ROOT", catalog().root);
}

}  // namespace bench
