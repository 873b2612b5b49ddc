#include <course/cuda.hpp>

#include "bank-conflicts.hpp"
#include "transpose.hpp"

using namespace course;

namespace {

// A wavefront serves 32 floats at best. What decides is the total, so that wide accesses pass and
// tiny warps do not. The figure per request is the plainer one, and is shown if it can be.
void require_no_conflicts(const Report& report, const std::string& access, Counter wavefronts,
                          Counter requests, std::size_t floats) {
    const Metric in_all{fmt::format("shared {} wavefronts per 32 floats", access),
                        {wavefronts},
                        {},
                        static_cast<double>(floats) / 32};
    if (measure(report, in_all) > 1) {
        require_at_most(
            report,
            {fmt::format("wavefronts per shared {} request", access), {wavefronts}, {requests}}, 1,
            "Lanes want different words of one bank. Word w of the tile is in bank w % 32: which "
            "banks\n"
            "do the 32 elements of a column fall in? And those of a row?");
    }
    require_at_most(report, in_all, 1,
                    "Let all 32 lanes take part in each request, and move each value once.");
}

}  // namespace

TEST_CASE("matrices of whole tiles are transposed") { check_whole_tiles(transpose); }

TEST_CASE("matrices with ragged edges are transposed") { check_ragged_edges(transpose); }

TEST_CASE("global memory is coalesced, and shared memory has no bank conflicts") {
    const MatrixShape shape{64, 128};
    const Report report = check_transpose(transpose, shape);
    require_coalesced_transpose(report, shape);
    require_no_conflicts(report, "load", &Counters::shared_load_wavefronts,
                         &Counters::shared_load_requests, shape.elements());
    require_no_conflicts(report, "store", &Counters::shared_store_wavefronts,
                         &Counters::shared_store_requests, shape.elements());
}

TEST_CASE("a matrix with ragged edges is coalesced too") {
    const MatrixShape shape{104, 72};
    require_coalesced_transpose(check_transpose(transpose, shape), shape);
}

TEST_CASE("the values still go through the tile") {
    require_result_comes_through(
        warpsim::Space::shared, [] { check_whole_tiles(transpose); },
        "Keep the tile in shared memory, and change only where its elements lie.");
}

TEST_CASE("very wide and very tall matrices are transposed") { check_long_sides(transpose); }

TEST_CASE("a matrix of 4,000 x 8,000", "[.time]") {
    time_transpose(transpose,
                   "Let each thread load all of its values into registers before it stores any in "
                   "the tile. Then try tiles of 64 x 64.");
}
