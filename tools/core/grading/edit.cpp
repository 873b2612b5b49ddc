#include "grading/edit.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "system/source_text.hpp"
#include "system/text.hpp"

namespace course {
namespace {

void parse_heading(const std::string& line, Edit& edit) {
    if (line.empty() || line.starts_with('#')) return;
    const std::size_t colon = line.find(':');
    const std::string key = line.substr(0, colon);
    const std::string value = colon == std::string::npos ? "" : trim(line.substr(colon + 1));
    if (key == "expect" && !value.empty()) {
        edit.expected.push_back(value);
    } else if (key == "device" && !value.empty()) {
        edit.device = value;
    } else if (key == "compiles" && value == "no") {
        edit.compiles = false;
    } else {
        throw std::runtime_error(fmt::format("cannot understand the line '{}'", line));
    }
}

// A comment or directive on the last line would swallow the code that follows the match.
std::string closed_off(std::string_view new_code) {
    const std::string code = trim(new_code);
    const std::string last_line = code.substr(code.find_last_of('\n') + 1);
    const bool runs_on =
        last_line.find("//") != std::string::npos || trim(last_line).starts_with('#');
    return runs_on ? code + '\n' : code;
}

void apply(const Replacement& replacement, Sources& sources) {
    const std::string wanted = bare_code(replacement.old_code).text;
    if (wanted.empty()) throw std::runtime_error("a '--- replace' block has no code");
    int matches = 0;
    std::string* target = nullptr;
    std::size_t first = 0;
    std::size_t last = 0;
    for (auto& [name, source] : sources) {
        const BareCode code = bare_code(source);
        for (auto at = code.text.find(wanted); at != std::string::npos;
             at = code.text.find(wanted, at + 1)) {
            ++matches;
            target = &source;
            first = code.offsets[at];
            last = code.offsets[at + wanted.size() - 1];
        }
    }
    if (matches != 1) {
        throw std::runtime_error(fmt::format("the solution has this code {} times, not once: {}",
                                             matches, trim(replacement.old_code)));
    }
    target->replace(first, last + 1 - first, closed_off(replacement.new_code));
}

}  // namespace

Edit parse_edit(std::string_view text) {
    enum class Part { heading, old_code, new_code };
    Edit edit;
    Part part = Part::heading;
    for (const std::string& line : split_lines(text)) {
        const std::string bare = trim(line);
        if (bare == "--- replace" && part != Part::old_code) {
            edit.replacements.emplace_back();
            part = Part::old_code;
        } else if (bare == "--- with" && part == Part::old_code) {
            part = Part::new_code;
        } else if (part == Part::heading) {
            parse_heading(bare, edit);
        } else {
            Replacement& current = edit.replacements.back();
            (part == Part::old_code ? current.old_code : current.new_code) += line + '\n';
        }
    }
    if (part != Part::new_code) {
        throw std::runtime_error("it needs a '--- replace' block followed by a '--- with' block");
    }
    return edit;
}

Sources apply_edit(const Edit& edit, Sources sources) {
    for (const Replacement& replacement : edit.replacements) apply(replacement, sources);
    return sources;
}

}  // namespace course
