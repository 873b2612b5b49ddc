#include <course/sycl.hpp>
#include <course/test.hpp>

#include "harness.hpp"

using namespace course;

TEST_CASE("the vector is normalized, in order, while the host goes on") {
    for (const int count : {257, 1, 10'007, 300'007}) {
        CAPTURE(count);
        std::vector<float> input = random_values<float>(count, 1, 2);
        for (int i = 0; i < count; i += 3) input[i] = -input[i];
        Observed observed;
        const auto kernels = run_sycl(count, [&] { observed = observe_normalize(input); });
        name_device(observed.device + " (SYCL)");

        require(
            !observed.host_waited,
            "normalize() waited on the host.\nGive the event to depends_on, and return at once.");
        require(!observed.touched_early,
                "The data changed before `ready` completed.\nThe queue is out of order: each "
                "command needs a depends_on for the one before it.");
        require(observed.has_chain,
                "The event that you return waits for no kernel of yours.\nReturn the scaling "
                "kernel's event, and make that kernel depend on the reduction.");

        const double length =
            std::sqrt(std::inner_product(input.begin(), input.end(), input.begin(), 0.0));
        std::vector<double> expected(input.begin(), input.end());
        for (double& value : expected) value /= length;
        // A rounding for each positive term, and a few for the root and the division.
        require_close("values", observed.values, expected,
                      {.relative = (count + 12) * unit_roundoff<float>});

        require(!kernels || count < 100'000 || kernels->parallel >= 2,
                "Only {} of your kernels has {} work-items or more, and the goal is 2.\nBoth the "
                "sum and the scaling need a handler.parallel_for over the values.",
                kernels ? kernels->parallel : 0, many_work_items);
    }
}
