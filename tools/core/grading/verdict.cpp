#include "grading/verdict.hpp"

#include <fmt/format.h>

#include "system/colour.hpp"
#include "system/text.hpp"

namespace course {

Outcome overall(const std::vector<Verdict>& verdicts) {
    Outcome result = verdicts.empty() ? Outcome::skipped : Outcome::passed;
    for (const Verdict& verdict : verdicts) {
        if (verdict.outcome == Outcome::skipped) {
            result = Outcome::skipped;
        } else if (verdict.outcome != Outcome::passed) {
            return verdict.outcome;
        }
    }
    return result;
}

int exit_status(Outcome outcome) {
    if (outcome == Outcome::passed) return 0;
    return outcome == Outcome::skipped ? 77 : 1;
}

std::string badge(Outcome outcome) {
    if (outcome == Outcome::passed) return paint("PASS", Colour::green);
    return outcome == Outcome::skipped ? paint("SKIP", Colour::yellow) : paint("FAIL", Colour::red);
}

std::string describe(const Verdict& verdict, const std::string& subject) {
    const bool failed = verdict.outcome == Outcome::failed;
    std::string text =
        fmt::format("{}  {}, on {}{}\n", badge(verdict.outcome), subject, verdict.device,
                    verdict.seed.empty() || failed ? "" : ", seed " + verdict.seed);
    std::string body = trim(verdict.message);
    if (failed && !verdict.seed.empty()) {
        body += '\n';
        if (!verdict.page.empty()) body += "\nThe run, drawn: " + verdict.page.string();
        body += "\nFor the same inputs again, set COURSE_SEED=" + verdict.seed;
    }
    if (verdict.outcome == Outcome::passed) {
        body += '\n';
        for (const std::string& count : verdict.counts) body += '\n' + count;
        if (!verdict.page.empty()) {
            body = trim(body) + "\n\nThe run, drawn: " + verdict.page.string();
        }
        body = trim(trim(body) + "\n\n" + verdict.unchecked);
    }
    if (!body.empty()) text += '\n' + indent(body, "    ") + '\n';
    return shorten_paths(text);
}

}  // namespace course
