#include "shapes.hpp"

#include <sstream>

#include "system/source_text.hpp"

namespace bench {

Shape read_shape(const std::string& source, const Knob& knob) {
    if (knob.before.empty()) return knob.fixed;
    const course::SourceSpan span = course::find_value(source, knob.before);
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
    const course::SourceSpan span = course::find_value(source, knob.before);
    std::string value = std::to_string(knob.sets == Knob::y ? shape.y : shape.x);
    if (knob.sets == Knob::both) value += ", " + std::to_string(shape.y);
    return source.replace(span.start, span.length, value);
}

std::string to_string(Shape shape) {
    if (shape.x == 0) return "";
    return std::to_string(shape.x) + (shape.y == 1 ? "" : " x " + std::to_string(shape.y));
}

}  // namespace bench
