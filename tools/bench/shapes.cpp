#include "shapes.hpp"

#include <sstream>

#include "system/source_text.hpp"

namespace bench {
namespace {

struct Span {
    std::size_t start = 0;
    std::size_t length = 0;
};

// Looks in the code alone: a student may have left an earlier shape in a comment.
Span find_value(const std::string& source, const Knob& knob) {
    const course::BareCode code = course::bare_code(source);
    const std::string before = course::bare_code(knob.before).text;
    const std::size_t found = code.text.find(before);
    const std::size_t end = code.text.find_first_of(";)", found);
    if (end == std::string::npos) return {};
    const std::size_t start = code.offsets[found + before.size()];
    return {start, code.offsets[end] - start};
}

}  // namespace

Shape read_shape(const std::string& source, const Knob& knob) {
    if (knob.before.empty()) return knob.fixed;
    const Span span = find_value(source, knob);
    std::istringstream words(source.substr(span.start, span.length));
    int first = 0;
    int second = 1;
    char mark = ',';
    words >> first;
    if (knob.sets == Knob::both) words >> mark >> second;
    if (!words || mark != ',' || words >> mark) return {};
    if (knob.sets == Knob::y) return {knob.fixed.x > 0 ? knob.fixed.x : 32, first};
    return {first, knob.sets == Knob::square ? first : second};
}

std::string with_shape(std::string source, const Knob& knob, Shape shape) {
    const Span span = find_value(source, knob);
    std::string value = std::to_string(knob.sets == Knob::y ? shape.y : shape.x);
    if (knob.sets == Knob::both) value += ", " + std::to_string(shape.y);
    return source.replace(span.start, span.length, value);
}

std::string to_string(Shape shape) {
    if (shape.x == 0) return "";
    return std::to_string(shape.x) + (shape.y == 1 ? "" : " x " + std::to_string(shape.y));
}

}  // namespace bench
