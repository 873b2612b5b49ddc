// Inputs and goals that the tests of this chapter share.
#pragma once

#include <course/cuda.hpp>

namespace course {

struct MatrixShape {
    int rows;
    int columns;

    [[nodiscard]] std::size_t elements() const { return static_cast<std::size_t>(rows) * columns; }
};

// Random values that repeat after about a million, so that a timing's input is quick to make.
template <typename T>
std::vector<T> random_input(std::size_t count, std::type_identity_t<T> low,
                            std::type_identity_t<T> high) {
    return drawn_values<T>(
        count, [&] { return random_value<T>(low, high); }, true);
}

// Calls the answer and returns what it did. A test's checker takes either of these two.
using Runner = Report (*)(const std::function<void()>&);

inline Report timed(const std::function<void()>& work) {
    time_on_device(work);
    return {};
}

// An answer could meet any goal on memory by leaving the work to a few threads. This asks for more
// than the floors do.
inline void require_parallel(const Report& report, std::uint64_t writers) {
    if (!simulated()) return;
    // This leaves room for a filter's weights.
    require_sent_to_host_at_most(report, 128,
                                 "Leave the data on the device, and work on it there.");
    std::uint64_t most = 0;
    for (const warpsim::Launch& launch : report.launches) {
        most = std::max(most, launch.storing_threads);
    }
    require(most >= writers,
            "threads that write the result: you have {}, the goal is at least {}.\n"
            "A GPU is only fast when the work is shared among many threads.",
            most, writers);
    require_threads_at_least(report, static_cast<double>(writers) / 4);
}

// 32 floats fill 4 sectors, or straddle 5.
inline constexpr double coalesced_sectors = 5;

// What decides is the total of sectors, so that wide loads pass and tiny warps do not. The figure
// per request is the plainer one, and is shown if it can be.
inline void require_few_sectors(const Report& report, const Metric& per_request,
                                const std::string& name, std::size_t floats, double goal,
                                std::string_view advice) {
    const Metric in_all{name, per_request.count, {}, static_cast<double>(floats) / 32};
    if (measure(report, in_all) > goal) require_at_most(report, per_request, goal, advice);
    require_at_most(report, in_all, goal,
                    "No request is large, but there are too many. Either few of a warp's 32 lanes\n"
                    "take part in each, or values move that need not.");
}

// `floats` is how many values the work needs to load.
inline void require_coalesced_loads(const Report& report, std::size_t floats,
                                    std::string_view advice, double goal = coalesced_sectors) {
    require_few_sectors(report, sectors_per_load, "sectors loaded per 32 floats needed", floats,
                        goal, advice);
}

inline void require_coalesced_stores(const Report& report, std::size_t floats,
                                     std::string_view advice) {
    require_few_sectors(report, sectors_per_store, "sectors stored per 32 floats needed", floats,
                        coalesced_sectors, advice);
}

}  // namespace course
