#include <course/opencl.hpp>

#include "cl-vector-add.hpp"

using namespace course;

TEST_CASE("the device adds the two vectors") {
    const std::string& source = opencl::load_source(source_path("cl-vector-add.cl")).text;
    for (const int n : opencl::driver_sizes({1, 257, 3001}, {1'100'003})) {
        CAPTURE(n);
        const auto a = random_values<float>(n, -100, 100);
        const auto b = random_values<float>(n, -100, 100);
        std::vector<float> sum;
        const opencl::Trace trace =
            opencl::run([&] { sum = vector_add(opencl::session().device, source, a, b); });

        require(!trace.launches().empty(), "No kernel was launched.");
        require(trace.bytes_read() > 0, "Nothing was copied back from the device.");
        // One addition is correctly rounded on every device, so the sums must match exactly.
        std::vector<float> expected(n);
        std::ranges::transform(a, b, expected.begin(), std::plus<>());
        require_equal("sum", sum, expected,
                      {.advice = "Are the sizes of your buffers and copies in bytes? Does the "
                                 "range reach the last element?"});
        const std::size_t work_items = trace.launches().front().work_items();
        require(work_items >= static_cast<std::size_t>(n),
                "You launched {} work-items for {} elements. Launch one for each.", work_items, n);
        opencl::require_at_least("bytes stored per element",
                                 trace.total(&opencl::Counts::global_store_bytes) / n,
                                 sizeof(float), "The kernel must write the sums.");
        if (n == 1) continue;
        opencl::require_kernels_read(trace, "a", a);
        opencl::require_kernels_read(trace, "b", b);
        opencl::require_kernels_wrote(trace, "sum", sum);
        // One sum takes 12 bytes. This leaves room for vector types, and for a second kernel.
        opencl::require_at_most("bytes accessed by the busiest work-item",
                                trace.accesses.busiest_item(), 96,
                                "Each work-item adds one pair: the one at get_global_id(0).");
        if (n < 3000) continue;  // One work-group may have 1024 work-items.
        opencl::require_at_most("percentage of the accesses made by the busiest work-group",
                                trace.accesses.group_percent(), 75,
                                "Each work-item adds one pair: the one at get_global_id(0).");
    }
}
