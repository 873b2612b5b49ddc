// compile_commands.json, for clangd. CMake's own lacks the students' files, which it never
// compiles.
#pragma once

#include "workspace/workspace.hpp"

namespace course {

// Keeps one in the root: CMake's entries, and one in clang's options for each file of an exercise
// and of its solution. Does nothing if that is up to date.
void update_compile_commands(const Workspace& workspace);

}  // namespace course
