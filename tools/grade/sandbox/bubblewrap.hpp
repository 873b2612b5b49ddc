// The command line that puts a program in the sandbox.
#pragma once

#include <string>
#include <vector>

#include "records.hpp"

namespace course::grade {

// What every sandbox sees, read-only.
std::vector<fs::path> system_paths();

// Starts a command that has none of the instructor's variables, bar those that toolchains need.
Arguments clean_environment();

// Continues it. The program that follows is process 1 of its own world, with no network.
Arguments bubblewrap(const Arguments& mounts, bool with_gpu);

// Why this machine cannot make a sandbox. Empty if it can.
std::string why_no_sandbox();

// What to do about that, given the kernel's settings.
std::string sandbox_advice(const fs::path& kernel_settings = "/proc/sys/kernel");

}  // namespace course::grade
