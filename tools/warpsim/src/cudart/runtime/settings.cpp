// Reads the WARPSIM_ variables of the environment.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <filesystem>

#include "runtime/runtime.hpp"

namespace warpsim {
namespace {

std::string_view variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

// The program may change its directory before the file is written.
std::string path_in(const char* name) {
    return variable(name).empty() ? "" : std::filesystem::absolute(variable(name)).string();
}

[[noreturn]] void refuse(const std::string& problem) {
    fmt::print(stderr, "warpsim: {}\n", problem);
    std::_Exit(2);
}

}  // namespace

Settings settings_from_environment() {
    Settings settings;
    settings.report_path = path_in("WARPSIM_REPORT");
    settings.html_path = path_in("WARPSIM_HTML");
    settings.prints_profile = variable("WARPSIM_PROFILE") == "1";
    for (std::string_view rest = variable("WARPSIM_ALLOW"); !rest.empty();) {
        const std::string_view kind = rest.substr(0, rest.find(','));
        rest.remove_prefix(std::min(kind.size() + 1, rest.size()));
        const auto* known = std::find(fault_kind_names.begin(), fault_kind_names.end(), kind);
        if (known == fault_kind_names.end())
            refuse(fmt::format("WARPSIM_ALLOW: `{}` is not a kind of fault", kind));
        settings.allowed.at(known - fault_kind_names.begin()) = true;
    }
    if (const std::string_view budget = variable("WARPSIM_HANG_BUDGET"); !budget.empty()) {
        u64& steps = settings.hang_budget.emplace();
        const auto [end, error] = std::from_chars(budget.begin(), budget.end(), steps);
        if (error != std::errc{} || end != budget.end() || steps == 0) {
            refuse(fmt::format("WARPSIM_HANG_BUDGET: `{}` is not a positive whole number", budget));
        }
    }
    return settings;
}

}  // namespace warpsim
