#include "picker.hpp"

#include <algorithm>
#include <utility>

#include "route.hpp"
#include "system/colour.hpp"
#include "terminal.hpp"

namespace course {

Picker::Picker(std::vector<Recipe> exercises, const std::string& here)
    : exercises_(std::move(exercises)) {
    for (std::size_t index = 0; index < exercises_.size(); ++index) {
        if (exercises_[index].name == here) cursor_ = index;
    }
}

void Picker::move(int key) {
    constexpr std::size_t page = 10;
    const std::size_t last = exercises_.size() - 1;
    if (key == key_up || key == 'k') cursor_ -= std::min<std::size_t>(cursor_, 1);
    if (key == key_down || key == 'j') cursor_ = std::min(cursor_ + 1, last);
    if (key == key_page_up) cursor_ -= std::min(cursor_, page);
    if (key == key_page_down) cursor_ = std::min(cursor_ + page, last);
    // Two digits in a row name a chapter from 10 up. Otherwise each digit stands alone.
    if (key < '0' || key > '9') return digits_.clear();
    const std::string digit(1, static_cast<char>(key));
    for (const std::string& number : {digits_ + digit, digit}) {
        const auto first = std::ranges::find_if(exercises_, [&](const Recipe& exercise) {
            return is_chapter_named(exercise.chapter, number);
        });
        if (first == exercises_.end()) continue;
        cursor_ = static_cast<std::size_t>(first - exercises_.begin());
        digits_ = number;
        return;
    }
}

std::string Picker::draw(const Progress& progress, std::size_t rows) const {
    std::vector<std::string> lines;
    std::size_t cursor_line = 0;
    for (std::size_t index = 0; index < exercises_.size(); ++index) {
        const Recipe& exercise = exercises_[index];
        if (index == 0 || exercise.chapter != exercises_[index - 1].chapter) {
            lines.push_back(paint(exercise.chapter, Colour::bold));
        }
        if (index == cursor_) cursor_line = lines.size();
        lines.push_back((index == cursor_ ? paint("> ", Colour::bold) : "  ") +
                        list_line(exercise, progress));
    }
    rows = std::min(rows, lines.size());
    const std::size_t first =
        std::min(cursor_line - std::min(cursor_line, rows / 2), lines.size() - rows);
    std::string text;
    for (std::size_t index = first; index < first + rows; ++index) text += lines[index] + '\n';
    return text;
}

}  // namespace course
