#include "grading/edit.hpp"

#include <course/catch.hpp>

using Catch::Matchers::ContainsSubstring;
using namespace course;

namespace {

std::string edited(const std::string& edit, const std::string& source) {
    return apply_edit(parse_edit(edit), {{"file", source}}).at("file");
}

}  // namespace

TEST_CASE("an edit's heading is read, with either kind of line end") {
    const Edit edit = parse_edit(
        "# Why.\r\nexpect: a: b\r\n\r\nexpect: c\r\ndevice: sim\r\ncompiles: no\r\n"
        "--- replace\r\nx\r\n--- with\r\n");
    CHECK(edit.expected == std::vector<std::string>{"a: b", "c"});
    CHECK(edit.device == "sim");
    CHECK_FALSE(edit.compiles);
    CHECK(edit.replacements.size() == 1);
}

TEST_CASE("an edit finds its code however that is formatted, and not in comments") {
    CHECK(edited("--- replace\nif (i < n)\n--- with\n", "// if (i < n)\nif(i<\n  n) go();") ==
          "// if (i < n)\n go();");
}

TEST_CASE("blocks apply in turn, each to whichever file has its code") {
    const Edit edit = parse_edit("--- replace\none\n--- with\n1\n--- replace\ntwo\n--- with\n2\n");
    CHECK(apply_edit(edit, {{"a", "one;"}, {"b", "two;"}}) == Sources{{"a", "1;"}, {"b", "2;"}});
}

TEST_CASE("a directive or comment does not swallow the code after it") {
    CHECK(edited("--- replace\na;\n--- with\n#pragma unroll\n", "a; b;") == "#pragma unroll\n b;");
    CHECK(edited("--- replace\na;\n--- with\nc;  // Why.\n", "a; b;") == "c;  // Why.\n b;");
}

TEST_CASE("an edit that is malformed, stale or ambiguous is refused") {
    CHECK_THROWS_WITH(parse_edit("expects: a\n"), ContainsSubstring("expects: a"));
    CHECK_THROWS_WITH(parse_edit("--- replace\na\n"), ContainsSubstring("--- with"));
    CHECK_THROWS_WITH(edited("--- replace\n--- with\nb\n", "a"), ContainsSubstring("no code"));
    CHECK_THROWS_WITH(edited("--- replace\nz\n--- with\n", "a"), ContainsSubstring("0 times"));
    CHECK_THROWS_WITH(edited("--- replace\na\n--- with\n", "a a"), ContainsSubstring("2 times"));
}
