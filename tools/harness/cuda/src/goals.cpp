#include "course/goals.hpp"

#include <fstream>

#include "course/cuda.hpp"

namespace course {
namespace {

enum class Bound { at_most, at_least };

// A metric's two sums, over a whole run or over one source line.
struct Tally {
    double count = 0;
    double per = 0;

    void add(const Counters& counters, const Metric& metric) {
        for (const Counter counter : metric.count) count += static_cast<double>(counters.*counter);
        for (const Counter counter : metric.per) per += static_cast<double>(counters.*counter);
    }

    [[nodiscard]] double value(const Metric& metric) const {
        if (metric.per.empty()) return count / metric.items;
        return count == 0 ? 0 : count / per / metric.items;
    }
};

struct LineTally : Tally {
    warpsim::Location location;
};

std::vector<LineTally> tally_lines(const Report& report, const Metric& metric) {
    std::vector<LineTally> lines;
    for (const warpsim::Launch& launch : report.launches) {
        for (const warpsim::LineCounters& line : launch.lines) {
            auto same = std::find_if(lines.begin(), lines.end(), [&](const LineTally& other) {
                return other.location.line == line.location.line &&
                       other.location.file == line.location.file;
            });
            if (same == lines.end()) same = lines.insert(same, {{}, line.location});
            same->add(line, metric);
        }
    }
    return lines;
}

std::string show(double value) {
    if (value >= 1000) return fmt::format("{:.0f}", value);
    return fmt::format("{:.4g}", value);
}

std::string source_text(const warpsim::Location& location) {
    std::ifstream file(location.file);
    std::string text;
    for (int line = 0; line < location.line; ++line) std::getline(file, text);
    text.erase(text.find_last_not_of(" \t\r") + 1);
    return text.erase(0, text.find_first_not_of(" \t"));
}

// The line that takes the run furthest from its goal, or nothing if no line is to blame.
std::string blame(const Report& report, const Metric& metric, double goal, Bound bound) {
    const std::vector<LineTally> lines = tally_lines(report, metric);
    const LineTally* worst = nullptr;
    double worst_miss = 0;
    for (const LineTally& line : lines) {
        const double excess = line.count - goal * metric.items * line.per;
        const double miss = bound == Bound::at_most ? excess : -excess;
        if (miss > worst_miss && line.location.line > 0) {
            worst = &line;
            worst_miss = miss;
        }
    }
    if (worst == nullptr) return "";
    const std::string& file = worst->location.file;
    return fmt::format("\n  {}:{}  has {}:  {}", file.substr(file.find_last_of('/') + 1),
                       worst->location.line, show(worst->value(metric)),
                       source_text(worst->location));
}

void require_goal(const Report& report, const Metric& metric, double goal, Bound bound,
                  std::string_view advice) {
    if (!simulated()) return;
    const double value = measure(report, metric);
    if (bound == Bound::at_most ? value <= goal : value >= goal) return;
    fail(fmt::format("{}: you have {}, the goal is {} {}.{}\n{}", metric.name, show(value),
                     bound == Bound::at_most ? "at most" : "at least", show(goal),
                     blame(report, metric, goal, bound), advice));
}

}  // namespace

std::uint64_t total(const Report& report, Counter counter) {
    std::uint64_t sum = 0;
    for (const warpsim::Launch& launch : report.launches) sum += launch.*counter;
    return sum;
}

double measure(const Report& report, const Metric& metric) {
    Tally tally;
    for (const warpsim::Launch& launch : report.launches) tally.add(launch, metric);
    return tally.value(metric);
}

void require_at_most(const Report& report, const Metric& metric, double goal,
                     std::string_view advice) {
    require_goal(report, metric, goal, Bound::at_most, advice);
}

void require_at_least(const Report& report, const Metric& metric, double goal,
                      std::string_view advice) {
    require_goal(report, metric, goal, Bound::at_least, advice);
}

}  // namespace course
