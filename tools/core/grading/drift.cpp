#include "grading/drift.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "system/source_text.hpp"
#include "system/text.hpp"

namespace course {
namespace {

constexpr std::string_view gap_opens = "// TODO";
constexpr std::string_view gap_closes = "// END TODO";
constexpr std::size_t none = std::string_view::npos;

// The stretches of the starter before, between and after its gaps.
std::vector<BareCode> fixed_parts(std::string_view starter) {
    std::vector<BareCode> parts;
    std::size_t start = 0;
    std::size_t gap = starter.find(gap_opens);
    while (true) {
        parts.push_back(bare_code(starter.substr(start, gap == none ? none : gap - start)));
        for (std::size_t& offset : parts.back().offsets) offset += start;
        if (gap == none) return parts;
        const std::size_t next_gap = starter.find(gap_opens, gap + 1);
        const std::size_t close = starter.find(gap_closes, gap);
        start = close < next_gap ? close : gap;
        gap = next_gap;
    }
}

std::size_t common_length(std::string_view one, std::string_view other) {
    const auto ends = std::mismatch(one.begin(), one.end(), other.begin(), other.end());
    return static_cast<std::size_t>(ends.first - one.begin());
}

// How much of the start of `part` occurs anywhere in `code`.
std::size_t longest_match(std::string_view part, std::string_view code) {
    std::size_t longest = 0;
    for (std::size_t at = 0; at < code.size(); ++at) {
        longest = std::max(longest, common_length(part, code.substr(at)));
    }
    return longest;
}

std::string describe_drift(std::string_view starter, const BareCode& part, std::size_t matched) {
    if (matched == part.text.size()) return "the solution has code after the starter's end";
    const std::size_t line = line_at(starter, part.offsets[matched]);
    return fmt::format("the solution differs at the starter's line {}, which is in no gap: {}",
                       line, trim(split_lines(starter).at(line - 1)));
}

}  // namespace

bool has_gap(std::string_view starter) { return starter.find(gap_opens) != none; }

std::string find_drift(std::string_view starter, std::string_view solution) {
    const std::vector<BareCode> parts = fixed_parts(starter);
    const std::string solved = bare_code(solution).text;
    std::string_view rest = solved;
    for (const BareCode& part : parts) {
        const bool first = &part == &parts.front();
        const bool last = &part == &parts.back();
        std::size_t at = rest.find(part.text);
        if (first) {
            at = rest.starts_with(part.text) && (!last || rest == part.text) ? 0 : none;
        } else if (last) {
            at = rest.ends_with(part.text) ? rest.size() - part.text.size() : none;
        }
        if (at == none) {
            return describe_drift(
                starter, part,
                first ? common_length(part.text, rest) : longest_match(part.text, rest));
        }
        rest.remove_prefix(at + part.text.size());
    }
    return "";
}

}  // namespace course
