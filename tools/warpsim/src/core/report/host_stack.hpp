// Where the host program was when it called the runtime. Cheap to take; resolved only for a fault.
#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "base/lanes.hpp"
#include "warpsim/report.hpp"

namespace warpsim {

// The runtime supplies this, because only it knows the process.
struct HostLines {
    virtual ~HostLines() = default;

    // The user's own lines, innermost first. None if the program has no line tables.
    virtual std::vector<Location> locations(std::span<void* const> return_addresses) = 0;
};

struct HostStack {
    HostLines* lines = nullptr;  // Null if the stack is empty.
    std::array<void*, 32> frames{};
    std::size_t count = 0;

    [[nodiscard]] bool empty() const { return count == 0; }

    [[nodiscard]] std::vector<Location> locations() const {
        return empty() ? std::vector<Location>{} : lines->locations({frames.data(), count});
    }

    [[nodiscard]] Location location() const {
        const std::vector<Location> all = locations();
        return all.empty() ? Location{} : all.front();
    }

    // Equal for calls that came the same way.
    [[nodiscard]] u64 key() const {
        return std::hash<std::string_view>{}(
            {reinterpret_cast<const char*>(frames.data()), count * sizeof(void*)});
    }
};

}  // namespace warpsim
