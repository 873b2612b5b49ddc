// When the host counts as having done the work. The exercises' mistakes cover the other floors.
#include <course/cuda.hpp>
#include <stdexcept>

using namespace course;
using Catch::Matchers::ContainsSubstring;
using warpsim::BufferUse;
using warpsim::Operation;
using warpsim::OperationKind;

namespace {

constexpr std::uint64_t all = 40'000;

BufferUse reads(const std::string& name, std::uint64_t bytes = all) {
    return {.name = name, .bytes = bytes};
}

BufferUse writes(const std::string& name, std::uint64_t bytes = all) {
    return {.name = name, .writes = true, .bytes = bytes};
}

Operation kernel(const BufferUse& from, const BufferUse& to) { return {.buffers = {from, to}}; }

Operation download(const std::string& name, std::uint64_t bytes = all) {
    return {.kind = OperationKind::copy_to_host, .bytes = bytes, .buffers = {reads(name, bytes)}};
}

Operation upload(const std::string& name, std::uint64_t bytes = all) {
    return {
        .kind = OperationKind::copy_to_device, .bytes = bytes, .buffers = {writes(name, bytes)}};
}

// The failure's message, or nothing. The buffers with no name are the answer's own.
std::string verdict(const Report& report) {
    const DeviceBuffer<char> in("in", std::vector<char>(all));
    const DeviceBuffer<char> out("out", all);
    std::string message;
    detail::failure_handler() = [](const std::string& text) { throw std::runtime_error(text); };
    try {
        apply_floors(report);
    } catch (const std::runtime_error& failure) {
        message = failure.what();
    }
    detail::failure_handler() = nullptr;
    return message;
}

std::string verdict_on(const std::vector<Operation>& operations) {
    return verdict({.operations = operations});
}

}  // namespace

TEST_CASE("an input may not go to the host, by a copy, a kernel or managed memory") {
    CHECK_THAT(verdict_on({download("in")}), ContainsSubstring("copied the input `in`"));
    CHECK_THAT(verdict_on(std::vector(100, download("in", all / 100))),
               ContainsSubstring("copied the input `in`"));

    const Operation finish = kernel(reads(""), writes("out"));
    CHECK_THAT(verdict_on({kernel(reads("in"), writes("")), download(""), upload(""), finish}),
               ContainsSubstring("40000 bytes went to the host before `out` was written"));

    BufferUse pinned = writes("");
    pinned.is_host_memory = true;
    CHECK_THAT(verdict_on({kernel(reads("in"), pinned), finish}),
               ContainsSubstring("went to the host before `out` was written"));

    CHECK_THAT(verdict({.bytes_migrated_to_host = 100 * all}), ContainsSubstring("managed memory"));
}

TEST_CASE("an output may not come from the host") {
    CHECK_THAT(verdict_on({upload("out")}), ContainsSubstring("`out` was filled by a copy"));
    CHECK_THAT(verdict_on({upload("out"), kernel(reads("in", 4), writes("out", 4))}),
               ContainsSubstring("`out` was filled by a copy"));
}

TEST_CASE("right answers may move data too") {
    const Operation work = kernel(reads("in"), writes("out"));
    SECTION("the result is returned on the host") {
        CHECK(verdict_on({work, download("out")}).empty());
        CHECK(verdict_on({kernel(reads("in"), writes("in")), download("in")}).empty());
    }
    SECTION("the output is cleared from the host") {
        CHECK(verdict_on({upload("out"), work}).empty());
    }
    SECTION("partial sums visit the host") {
        CHECK(verdict_on({work, download("", all / 32), upload("", all / 32), work}).empty());
    }
    SECTION("the host reads one value in managed memory") {
        CHECK(verdict({.bytes_migrated_to_host = 4096}).empty());
    }
}

TEST_CASE("a test opts out of one floor, for one scope, and must say why") {
    {
        const OptOut other(Floor::many_blocks, "This is another floor.");
        CHECK_FALSE(verdict_on({download("in")}).empty());
        const OptOut copies(Floor::on_device, "The exercise is about copies.");
        CHECK(verdict_on({download("in"), upload("out")}).empty());
    }
    CHECK(applies(Floor::on_device));
    CHECK_THROWS_AS(OptOut(Floor::on_device, " "), std::invalid_argument);
}
