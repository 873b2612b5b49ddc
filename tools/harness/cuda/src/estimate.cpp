#include "estimate.hpp"

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>

#include "course/cuda.hpp"

namespace course {
namespace {

// Counts that are scaled up from a sample of blocks are not exact.
constexpr double least_share_of_work = 0.9;

TimedWork expected_work;

void require_work(std::string_view what, double done, double needed) {
    require(done >= least_share_of_work * needed,
            "At this size, your kernels leave out some of the work.\n{}: you have about {:.0f}, "
            "and the problem needs {:.0f}.\nLook for a grid or a loop with a fixed limit, and for "
            "an int that overflows.",
            what, done, needed);
}

void require_all_work(const Report& report, double factor) {
    double operations = 0;
    for (const warpsim::Launch& launch : report.launches) {
        if (launch.estimate) operations += launch.estimate->roofline.operations;
    }
    const auto count = [&](Counter counter) {
        return factor * static_cast<double>(total(report, counter));
    };
    require_work("bytes loaded", count(&Counters::global_load_bytes), expected_work.bytes_loaded);
    require_work("bytes stored",
                 count(&Counters::global_store_bytes) + 4 * count(&Counters::global_atomics),
                 expected_work.bytes_stored);
    require_work("floating-point operations",
                 std::max(factor * operations, count(&Counters::float_operations)),
                 expected_work.operations);
}

// The slowest launch of the kernel whose launches take the most time together.
const warpsim::Launch& costliest_launch(const Report& report) {
    std::map<std::string, double> seconds;
    for (const warpsim::Launch& launch : report.launches) {
        require(launch.estimate.has_value(), "warpsim has no estimate for {}.", launch.kernel);
        seconds[launch.kernel] += launch.estimate->seconds;
    }
    require(!seconds.empty(), "At this size, you launch no kernel.");
    return *std::ranges::max_element(report.launches, {}, [&](const warpsim::Launch& launch) {
        return std::pair(seconds[launch.kernel], launch.estimate->seconds);
    });
}

// Completes "limited by".
std::string_view limit_of(const Report& report, const warpsim::Launch& costliest) {
    double kernels = 0;
    double copies = 0;
    for (const warpsim::Operation& operation : report.operations) {
        (operation.kind == warpsim::OperationKind::kernel ? kernels : copies) +=
            operation.estimated_seconds;
    }
    if (copies > kernels) return "copies";
    return text_of(costliest.estimate->limited_by).words;
}

}  // namespace

void detail::estimate_and_exit(const std::function<void()>& work, double factor) {
    cudaEvent_t start = nullptr;
    cudaEvent_t stop = nullptr;
    require_success(cudaEventCreate(&start), "cudaEventCreate");
    require_success(cudaEventCreate(&stop), "cudaEventCreate");
    require_success(cudaDeviceSynchronize(), "Waiting for the device");
    const Report report = run_on_device([&] {
        require_success(cudaEventRecord(start), "cudaEventRecord");
        work();
        require_success(cudaEventRecord(stop), "cudaEventRecord");
    });
    float milliseconds = 0;
    require_success(cudaEventElapsedTime(&milliseconds, start, stop), "cudaEventElapsedTime");
    require_all_work(report, factor);
    const warpsim::Launch& costliest = costliest_launch(report);

    detail::choose_for_page(report);
    std::ofstream(output_path("estimate.txt")) << warpsim::to_estimate_summary(report);
    // The events do not wait for work that the answer left in a stream of its own.
    const double seconds = factor * std::max(milliseconds / 1e3, report.estimate->seconds);
    detail::record_event("estimate", fmt::format("{}", seconds));
    detail::record_event("estimated-gpu", report.estimate->gpu);
    detail::record_event("limit", limit_of(report, costliest));
    detail::record_event("next-step", expected_work.next_step);
    for (const std::string& caveat : costliest.estimate->caveats) {
        detail::record_event("caveat", caveat);
    }
    detail::record_event("passed");
    std::fflush(nullptr);
    std::_Exit(0);
}

void expect_work(const TimedWork& work) { expected_work = work; }

}  // namespace course
