// The user's source lines: a small number for each, and their text.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/lanes.hpp"
#include "warpsim/report.hpp"

namespace warpsim {

// Dense, and the same in all modules of a simulator. 0 stands for code with no line of the user's
// behind it.
using LineId = u32;

class Sources {
public:
    Sources() = default;
    Sources(const Sources&) = delete;
    Sources& operator=(const Sources&) = delete;

    LineId line_id(const std::string& file, int line);
    [[nodiscard]] const Location& location_of(LineId line) const { return *locations_.at(line); }

    // A file's lines without their ends or a byte order mark. None if it cannot be read.
    const std::vector<std::string>& lines_of(const std::string& path);

    // One line, trimmed.
    std::string_view text_at(const Location& location);

private:
    struct File {
        std::map<int, std::pair<LineId, Location>> known_lines;
        std::optional<std::vector<std::string>> text;
    };

    std::map<std::string, File> files_;
    Location nowhere_;
    std::vector<const Location*> locations_{&nowhere_};
};

// True for the toolkit's and the system's headers, whose lines are no help to a student.
bool is_library_file(const std::string& path);

// "matmul.cu:17"
std::string short_name(const Location& location);

}  // namespace warpsim
