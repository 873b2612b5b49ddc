#include <course/directives.hpp>

#include "acc-async.hpp"

using namespace course;
using namespace course::directives;

namespace {

struct Shape {
    int n;
    int chunk;
    int rounds = 3;
};

struct Problem {
    explicit Problem(Shape size)
        : shape(size),
          keys(random_values<std::uint32_t>(shape.n, 0, UINT32_MAX)),
          hashes(poisoned<std::uint32_t>(shape.n)) {}

    void call() { hash_keys(keys.data(), hashes.data(), shape.n, shape.chunk, shape.rounds); }

    void check() const {
        std::vector<std::uint32_t> expected = keys;
        for (int round = 0; round < shape.rounds; ++round) {
            for (std::uint32_t& value : expected) value = (value ^ (value >> 15)) * 2654435761U + 1;
        }
        require_equal("hashes", hashes, expected);
    }

    Report solve() {
        Report report = run({array("keys", keys), result("hashes", hashes)}, [&] { call(); });
        check();
        return report;
    }

    Shape shape;
    std::vector<std::uint32_t> keys;
    std::vector<std::uint32_t> hashes;
};

}  // namespace

TEST_CASE("every hash has arrived when the function returns") {
    for (const Shape& shape : sizes<Shape>(
             {{traceable_size, 1500}, {1, 1, 1}, {33, 100, 40}, {257, 32, 2}, {1031, 4, 5}},
             {{10'000'019, 1 << 20}})) {
        const auto [n, chunk, rounds] = shape;
        CAPTURE(n, chunk, rounds);
        Problem(shape).solve();
    }
}

TEST_CASE("copies are free to overlap kernels") {
    const int n = large_size;
    const int chunk = 8200;
    const Report report = Problem({n, chunk}).solve();
    require_on_device(report, std::size_t{2} * n);
    require_traffic_at_most(report, 2 * sizeof(std::uint32_t) * n,
                            "Each key needs to go once, and each hash to come back once.");
    // The first chunk's upload and the last one's download may have nothing to overlap.
    require_overlap_at_least(
        report, 0.75,
        "Work in one queue runs in order, and a wait orders everything before it with everything\n"
        "after. Neighbouring chunks need different queues, and no wait between them.");
    require_parallel(report);
    for (const offload::Copy& copy : report.copies) {
        require(copy.array.empty() || copy.bytes <= chunk * sizeof(std::uint32_t),
                "One copy of `{}` has {} elements, and `chunk` is {}.\nWork through the arrays "
                "`chunk` elements at a time.",
                copy.array, copy.bytes / sizeof(std::uint32_t), chunk);
    }
}

TEST_CASE("speed", "[.time]") {
    Problem problem({1 << 22, 1 << 19, 200});
    time_on_host([&] { problem.call(); });
    problem.check();
}
