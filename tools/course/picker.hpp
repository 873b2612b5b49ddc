// The list of exercises inside `course watch`, with a cursor to choose one by.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "progress.hpp"

namespace course {

class Picker {
public:
    Picker(std::vector<Recipe> exercises, const std::string& here);

    // Ignores keys that do not move the cursor.
    void move(int key);

    [[nodiscard]] const Recipe& chosen() const { return exercises_.at(cursor_); }

    // The part of the list around the cursor, in at most `rows` lines.
    [[nodiscard]] std::string draw(const Progress& progress, std::size_t rows) const;

private:
    std::vector<Recipe> exercises_;
    std::size_t cursor_ = 0;
    std::string digits_;  // Of the chapter number that is being typed.
};

}  // namespace course
