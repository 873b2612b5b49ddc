#include "reports/reports.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "plain_text.hpp"
#include "system/digest.hpp"
#include "system/text.hpp"

namespace course::grade {
namespace {

std::string number(double points) { return fmt::format("{:.12g}", points); }

// A spreadsheet would take a name that starts with one of these for a formula, quoted or not.
std::string csv_cell(const std::string& name) {
    std::string text = plain_line(name);
    if (trim(text).find_first_of("=+-@") == 0) text.insert(0, "'");
    if (text.find_first_of(",;\"") == std::string::npos && text == trim(text)) return text;
    return '"' + replace_all(text, "\"", "\"\"") + '"';
}

std::string csv_header(const Student& student) {
    std::string text = "student";
    for (const Mark& mark : student.marks) text += ',' + csv_cell(mark.exercise);
    return text;
}

// What could not be run has no grade yet, which is not the same as a grade of 0.
std::string grades_csv(const std::vector<Student>& students) {
    std::string text = csv_header(students.front()) + ",total\n";
    for (const Student& student : students) {
        text += csv_cell(student.name);
        for (const Mark& mark : student.marks) {
            text +=
                ',' + (mark.result.status == Status::could_not_run ? "" : number(mark.points()));
        }
        text += ',' + number(student.total()) + '\n';
    }
    return text;
}

std::string statuses_csv(const std::vector<Student>& students) {
    std::string text = csv_header(students.front()) + '\n';
    for (const Student& student : students) {
        text += csv_cell(student.name);
        for (const Mark& mark : student.marks) text += ',' + name_of(mark.result.status);
        text += '\n';
    }
    return text;
}

std::string xml(const std::string& raw) {
    const std::string text = replace_all(replace_all(plain_text(raw), "&", "&amp;"), "<", "&lt;");
    return replace_all(replace_all(text, ">", "&gt;"), "\"", "&quot;");
}

std::string junit_element(Status status) {
    if (status == Status::passed) return "";
    if (status == Status::failed) return "failure";
    return status == Status::missing ? "skipped" : "error";
}

std::string junit_suite(const Student& student) {
    std::map<std::string, int> counts;
    std::string cases;
    double seconds = 0;
    for (const Mark& mark : student.marks) {
        const Result& result = mark.result;
        const std::string element = junit_element(result.status);
        ++counts[element];
        seconds += result.seconds;
        cases += fmt::format("    <testcase classname=\"{}\" name=\"{}\" time=\"{:.3f}\">\n",
                             xml(student.name), xml(mark.exercise), result.seconds);
        if (!element.empty()) {
            cases += fmt::format("      <{0} message=\"{1}\">{2}</{0}>\n", element,
                                 name_of(result.status),
                                 xml(trim(result.message + '\n' + result.trouble)));
        }
        if (!mark.seed.empty()) {
            cases += fmt::format("      <system-out>COURSE_SEED={}</system-out>\n",
                                 xml(trim(mark.seed + '\n' + result.unchecked)));
        }
        cases += "    </testcase>\n";
    }
    return fmt::format(
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\" "
        "time=\"{:.3f}\">\n{}  </testsuite>\n",
        xml(student.name), student.marks.size(), counts["failure"], counts["error"],
        counts["skipped"], seconds, cases);
}

std::string junit(const std::vector<Student>& students) {
    std::string text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"grades\">\n";
    for (const Student& student : students) text += junit_suite(student);
    return text + "</testsuites>\n";
}

// An answer's own output is indented, so that it cannot pass for one of the grader's lines.
std::string feedback(const Student& student) {
    std::string text = fmt::format("{}: {} of {} points\n\n", plain_line(student.name),
                                   number(student.total()), number(student.max_total()));
    for (const std::string& note : student.notes) text += "Note: " + note + "\n\n";
    std::string absent;
    for (const Mark& mark : student.marks) {
        const Result& result = mark.result;
        const std::string heading =
            fmt::format("{}: {}, {} of {}", mark.exercise, name_of(result.status),
                        number(mark.points()), number(mark.max_points));
        if (result.status == Status::missing && result.message.find('\n') == std::string::npos) {
            absent += fmt::format("{}. {}\n", heading, result.message);
            continue;
        }
        text += heading + '\n';
        if (!result.device.empty()) {
            text +=
                fmt::format("  your {}, on {}\n", fmt::join(mark.files, " and "), result.device);
        }
        if (!result.message.empty()) text += '\n' + indent(result.message, "    ");
        if (!result.unchecked.empty()) text += '\n' + indent(result.unchecked, "  ");
        text += '\n';
    }
    return text + absent;
}

// Leaves room for an extension in a file's name.
std::string file_stem(const std::string& name) {
    constexpr std::size_t longest = 200;
    if (name.size() <= longest) return name;
    return valid_utf8(name.substr(0, longest - 40)) + '-' + digest(name);
}

// Of students who are no longer in the class. Files of other kinds are not ours.
void remove_stale(const fs::path& out, const std::set<fs::path>& stems) {
    for (const fs::path& file : list_folder(out / "results")) {
        if (file.extension() != ".json" || stems.contains(file.stem())) continue;
        fs::remove(file);
        fs::remove(out / "feedback" / (file.stem().string() + ".txt"));
    }
}

}  // namespace

std::vector<fs::path> report_names() {
    return {"grades.csv", "statuses.csv", "junit.xml", "feedback", "results"};
}

void write_reports(const std::vector<Student>& students, const fs::path& out) {
    std::set<fs::path> stems;
    for (const Student& student : students) {
        const std::string stem = file_stem(student.name);
        stems.insert(stem);
        write_file(out / "feedback" / (stem + ".txt"), feedback(student));
        write_file(out / "results" / (stem + ".json"), to_json(student));
    }
    remove_stale(out, stems);
    write_file(out / "junit.xml", junit(students));
    write_file(out / "statuses.csv", statuses_csv(students));
    write_file(out / "grades.csv", grades_csv(students));
}

std::string summary(const std::vector<Student>& students) {
    std::map<Status, int> counts;
    std::map<std::string, std::vector<std::string>> concerns;     // Whom each one touches.
    std::map<std::string, std::set<std::string>> partly_checked;  // The exercises, by the note.
    for (const Student& student : students) {
        for (const Mark& mark : student.marks) {
            const Result& result = mark.result;
            ++counts[result.status];
            if (!result.unchecked.empty()) partly_checked[result.unchecked].insert(mark.exercise);
            if (result.status != Status::ambiguous && result.status != Status::could_not_run)
                continue;
            std::vector<std::string>& names = concerns[fmt::format(
                "{}: {}{}", name_of(result.status), mark.seed.empty() ? "" : mark.exercise + ": ",
                result.trouble.empty() ? result.message : result.trouble)];
            const std::string name = plain_line(student.name);
            if (names.empty() || names.back() != name) names.push_back(name);
        }
    }
    std::string text;
    for (auto& [concern, names] : concerns) {
        const std::size_t shown = std::min<std::size_t>(names.size(), 5);
        const std::size_t others = names.size() - shown;
        names.resize(shown);
        text += fmt::format("{}{}\n{}", fmt::join(names, ", "),
                            others > 0 ? fmt::format(" and {} more", others) : "",
                            indent(concern, "    "));
    }
    for (const auto& [note, exercises] : partly_checked) {
        text +=
            fmt::format("The passes of {}\n{}", fmt::join(exercises, ", "), indent(note, "    "));
    }
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [status, count] : counts) {
        parts.push_back(fmt::format("{} {}", count, name_of(status)));
    }
    return text + fmt::format("{}{} student{}: {}.\n", text.empty() ? "" : "\n", students.size(),
                              students.size() == 1 ? "" : "s", fmt::join(parts, ", "));
}

}  // namespace course::grade
