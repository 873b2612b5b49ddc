#include "system/text.hpp"

#include <course/catch.hpp>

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
