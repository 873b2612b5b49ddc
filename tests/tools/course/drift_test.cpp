#include "grading/drift.hpp"

#include <course/catch.hpp>

using Catch::Matchers::ContainsSubstring;
using course::find_drift;

TEST_CASE("a solution may put anything in a gap, and nothing elsewhere") {
    const char* starter = "int f(int n) {\n    // TODO: double it.\n    return n;\n}\n";
    CHECK(find_drift(starter, "int f(int n) {\n    n *= 2;\n    return n;\n}\n").empty());
    CHECK_THAT(find_drift(starter, "int f(long n) { n *= 2; return n; }"),
               ContainsSubstring("line 1"));
    CHECK_THAT(find_drift(starter, "int f(int n) { return 2 * n; }"), ContainsSubstring("line 3"));
    CHECK_THAT(find_drift(starter, "int f(int n) { return n; } int g();"),
               ContainsSubstring("after the starter's end"));
}

TEST_CASE("code in a closed gap may be replaced") {
    const char* starter =
        "a();\n// TODO: faster.\nslow();\n// END TODO\nb();\n// TODO: more.\nc();";
    CHECK(find_drift(starter, "a(); fast(); b(); more(); c();").empty());
    CHECK_THAT(find_drift(starter, "a(); fast(); c();"), ContainsSubstring("line 5"));
}

TEST_CASE("an END TODO closes only the nearest gap") {
    const char* starter = "// TODO: one.\nkept();\n// TODO: two.\nslow();\n// END TODO\n";
    CHECK(find_drift(starter, "one(); kept(); two();").empty());
    CHECK_THAT(find_drift(starter, "one(); two();"), ContainsSubstring("kept();"));
}

TEST_CASE("comments, spacing and line ends are not drift, but the inside of a string is") {
    const char* starter = "puts(\"a // b\");  // Old.\r\nint n = 1'000;\r\n// TODO\r\n";
    CHECK(find_drift(starter, "/* New. */ puts(\n\"a // b\");int n=1'000; // It's so.\n").empty());
    CHECK_FALSE(find_drift(starter, "puts(\"a // c\"); int n = 1'000;").empty());
    CHECK_FALSE(find_drift(starter, "puts(\"a//b\"); int n = 1'000;").empty());
}

TEST_CASE("a file with no gap must match as a whole") {
    CHECK(find_drift("a();", "a ( ) ;").empty());
    CHECK_FALSE(find_drift("a();", "a(); b();").empty());
    CHECK_FALSE(find_drift("", "b();").empty());
}
