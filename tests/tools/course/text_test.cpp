#include "system/text.hpp"

#include <course/catch.hpp>

#include "system/source_text.hpp"

using namespace course;

TEST_CASE("a near miss or a part of a name gets a suggestion, and nonsense gets none") {
    const std::vector<std::string> names = {"vector-add", "vector-loads", "cub", "matmul-grid"};
    CHECK(nearest("vector_add", names) == "vector-add");
    CHECK(nearest("vectorload", names) == "vector-loads");
    CHECK(nearest("matmul", names) == "matmul-grid");
    CHECK(nearest("xyz", names).empty());
    CHECK(nearest("", names).empty());
}

TEST_CASE("long text is cut, and says so") {
    CHECK(first_lines("a\nb\nc\nd\n", 2) == "a\nb\n[2 lines left out]\n");
    CHECK(outer_lines("a\nb\nc\nd\n", 2) == "a\n[2 lines left out]\nd\n");
    CHECK(outer_lines("a\r\nb", 2) == "a\nb\n");
}

TEST_CASE("a word is found only where it stands whole, and outside comments") {
    CHECK(has_word("local float tile[16];", "local"));
    CHECK(has_word("f(/* tile */local", "local"));
    CHECK_FALSE(has_word("get_local_id(0); int locals, __local;", "local"));
    CHECK_FALSE(has_word("// use local memory\r\n/* local */ lo cal", "local"));
}
