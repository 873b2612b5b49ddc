#include <course/cuda.hpp>

#include "transpose-tiled.hpp"
#include "transpose.hpp"

using namespace course;

TEST_CASE("matrices of whole tiles are transposed") { check_whole_tiles(transpose); }

TEST_CASE("matrices with ragged edges are transposed") { check_ragged_edges(transpose); }

TEST_CASE("loads and stores are both coalesced") {
    // The last two have ragged edges, but their rows still start on sectors.
    for (const MatrixShape shape : {MatrixShape{64, 128}, {104, 72}, {72, 104}}) {
        require_coalesced_transpose(check_transpose(transpose, shape), shape);
    }
}

TEST_CASE("very wide and very tall matrices are transposed") { check_long_sides(transpose); }

TEST_CASE("a matrix of 4,000 x 8,000", "[.time]") { time_transpose(transpose); }
