#include "gpu.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "simulator/estimator.hpp"

namespace warpsim {
namespace {

struct BuiltIn {
    std::string_view name;
    std::string_view constants;
};

constexpr std::array built_in = {
#include "gpus.inc"
};

constexpr int gpu_format_version = 1;
constexpr std::uintmax_t largest_gpu_file = 1 << 20;

Gpu gpu_from(const nlohmann::json& json, const std::string& source) {
    const auto refuse = [&](const std::string& problem) {
        throw EstimateError(
            fmt::format("{} {}. `./course calibrate` writes a GPU's file.", source, problem));
    };
    if (!json.contains("warpsim_gpu_version") || !json.contains("name") ||
        !json["name"].is_string()) {
        refuse("is not a file of a GPU's constants");
    }
    if (json["warpsim_gpu_version"] != gpu_format_version) refuse("is from another version");
    Gpu gpu{json["name"].get<std::string>()};
    const auto number = [&](const char* key, double least, double most) {
        const double value =
            json.contains(key) && json[key].is_number() ? json[key].get<double>() : 0;
        if (value < least || value > most) {
            refuse(fmt::format("needs a number from {:g} to {:g} for \"{}\"", least, most, key));
        }
        return value;
    };
#define WARPSIM_READ(constant) gpu.constant = number(#constant, 1e-15, 1e15);
    WARPSIM_GPU_CONSTANTS(WARPSIM_READ)
#undef WARPSIM_READ
    // These decide the sizes of the model's arrays.
    number("multiprocessors", 1, 4096);
    number("threads_per_multiprocessor", 1024, 8192);
    number("blocks_per_multiprocessor", 1, 256);
    number("l1_bytes", 1024, 1 << 24);
    number("l2_bytes", 1024, 4e9);
    number("l2_common_bytes", 1024, gpu.l2_bytes);
    number("atomic_slice_bytes", 128, 4096);
    number("atomic_slices_in_4_kib", 1, 32);
    return gpu;
}

}  // namespace

Gpu load_gpu(const std::string& name_or_path) {
    std::string lower = name_or_path;
    std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
    std::string names;
    for (const auto& [name, constants] : built_in) {
        if (name == lower) return gpu_from(nlohmann::json::parse(constants), name_or_path);
        names += fmt::format("{}, ", name);
    }
    std::error_code absent;
    const std::uintmax_t bytes = std::filesystem::file_size(name_or_path, absent);
    if (absent) {
        throw EstimateError(
            fmt::format("there is no GPU called `{}`. Use {}or the path of a file that "
                        "`./course calibrate` wrote.",
                        name_or_path, names));
    }
    std::ifstream file(name_or_path);
    return gpu_from(
        bytes > largest_gpu_file ? nlohmann::json() : nlohmann::json::parse(file, nullptr, false),
        name_or_path);
}

}  // namespace warpsim
