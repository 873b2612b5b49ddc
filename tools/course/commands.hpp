// The commands, each of which returns its exit status. docs/commands.md describes them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "grading/gate.hpp"
#include "workspace/workspace.hpp"

namespace course {

struct CheckOptions {
    std::vector<std::string> names;
    bool all = false;
    std::string device;
};

struct RunOptions {
    std::string file;
    std::string device = "sim";
    std::string report;
    std::string html;
    std::vector<std::string> allowed;
    std::uint64_t hang_budget = 0;  // 0: warpsim's own.
    bool estimate = false;
    std::string gpu = "h100";  // A built-in one, or the path of a file from `calibrate`.
    std::string compare;       // An earlier report.
    bool no_profile = false;
    bool no_debug_pass = false;
    Arguments program_arguments;
    Arguments nvcc_flags;
};

struct VerifyOptions {
    GateOptions gate;
    std::vector<std::string> names;
    bool sanitize = false;
    bool time = false;
    bool save_starter = false;
    std::string csv;
};

struct NewOptions {
    std::string name;
    std::string chapter;
    std::string model;
    bool optional = false;
};

int resume_command(Workspace& workspace);
int check_command(Workspace& workspace, const CheckOptions& options);
int watch_command(Workspace& workspace, const std::string& name);
int hint_command(const Workspace& workspace, const std::string& name);
int explain_command(const Workspace& workspace, const std::string& name);
int jump_command(const Workspace& workspace, const std::string& name);
int reset_command(const Workspace& workspace, const std::vector<std::string>& names);
int doctor_command(Workspace& workspace);
int list_command(const Workspace& workspace, bool as_json);
int calibrate_command(Workspace& workspace, const std::string& file);
int run_command(Workspace& workspace, const RunOptions& options);
int new_command(const Workspace& workspace, const NewOptions& options);
int verify_command(Workspace& workspace, const VerifyOptions& options);

}  // namespace course
