#include "grading/test_events.hpp"

#include <cstdlib>

#include "system/text.hpp"

namespace course {

TestEvents read_test_events(const fs::path& path) {
    TestEvents events;
    if (!fs::exists(path)) return events;
    for (const std::string& line : split_lines(read_file(path))) {
        const std::string event = line.substr(0, line.find(' '));
        const std::string text = trim(line.substr(event.size()));
        if (event == "started") ++events.started;
        if (event == "passed") ++events.passed;
        if (event == "failed") events.failed = true;
        if (event == "case") events.test_case = text;
        if (event == "device") events.device = text;
        if (event == "skipped") events.skip_reason = text;
        if (event == "time") events.milliseconds = std::strtod(text.c_str(), nullptr);
        if (event == "count") events.counts.push_back(text);
        if (event == "estimate") {
            events.estimate = {.seconds = std::strtod(text.c_str(), nullptr),
                               .size = events.test_case};
        }
        if (!events.estimate) continue;
        if (event == "estimated-gpu") events.estimate->gpu = text;
        if (event == "limit") events.estimate->limit = text;
        if (event == "next-step") events.estimate->next_step = text;
        if (event == "costliest-line") events.estimate->costliest_line = text;
        if (event == "caveat") events.estimate->caveats.push_back(text);
    }
    return events;
}

}  // namespace course
