#include <course/opencl.hpp>

using namespace course;

namespace {

constexpr int tile = 16;

struct Problem {
    int rows;
    int inner;
    int cols;
    std::vector<float> left = random_values<float>(static_cast<std::size_t>(rows) * inner, -1, 1);
    std::vector<float> right = random_values<float>(static_cast<std::size_t>(inner) * cols, -1, 1);
    cl::Buffer device_left = opencl::to_device(left, CL_MEM_READ_ONLY);
    cl::Buffer device_right = opencl::to_device(right, CL_MEM_READ_ONLY);
    cl::Buffer product = opencl::to_device(poisoned<float>(static_cast<std::size_t>(rows) * cols));
};

opencl::Trace multiply(const cl::Program& program, const Problem& problem) {
    const auto round_up = [](int size) { return (size + tile - 1) / tile * tile; };
    return opencl::run([&] {
        opencl::session().queue.enqueueNDRangeKernel(
            opencl::make_kernel(program, "matmul", problem.device_left, problem.device_right,
                                problem.product, problem.rows, problem.inner, problem.cols),
            cl::NullRange, cl::NDRange(round_up(problem.cols), round_up(problem.rows)),
            cl::NDRange(tile, tile));
    });
}

void require_product(const Problem& problem) {
    std::vector<double> expected;
    Tolerance tolerance;
    for (int row = 0; row < problem.rows; ++row) {
        for (int col = 0; col < problem.cols; ++col) {
            double sum = 0;
            double magnitude = 0;
            for (int k = 0; k < problem.inner; ++k) {
                const double term = double{problem.left[row * problem.inner + k]} *
                                    problem.right[k * problem.cols + col];
                sum += term;
                magnitude += std::abs(term);
            }
            expected.push_back(sum);
            // In any order of adding, a term meets at most `inner` roundings.
            tolerance.each.push_back((problem.inner + 1) * unit_roundoff<float> * magnitude);
        }
    }
    require_close("product", opencl::to_host<float>(problem.product), expected, tolerance,
                  {.columns = static_cast<std::size_t>(problem.cols)});
}

void require_tiles(const opencl::Trace& trace, const Problem& problem) {
    const double multiply_adds = 1.0 * problem.rows * problem.inner * problem.cols;
    const double global_bytes = trace.total(&opencl::Counts::global_load_bytes) / multiply_adds;
    if (problem.rows % tile != 0 || problem.inner % tile != 0 || problem.cols % tile != 0) {
        // For sides of 17, tiles read 0.9. If only the one whole tile is shared, that is 1.8.
        opencl::require_at_most("global bytes read per multiply-add", global_bytes, 4,
                                "Use the tiles also when a side is not a multiple of 16. Store 0 "
                                "where an element does not exist.");
        return;
    }
    // Two floats for each multiply-add, shared by `tile` work-items, make 0.5. Allow a quarter
    // more.
    opencl::require_at_most("global bytes read per multiply-add", global_bytes,
                            1.25 * 2 * sizeof(float) / tile,
                            "16 work-items of a group need each element. Let one of them fetch it "
                            "into a __local tile.");
    // The plain loop over tiles reads 8. A work-item that computes 4 x 4 results would read 2.
    opencl::require_at_least("local bytes read per multiply-add",
                             trace.total(&opencl::Counts::local_load_bytes) / multiply_adds, 1,
                             "Take the factors of each product from the __local tiles.");
    // Two groups of 256 that share the work evenly have 0.2% each.
    opencl::require_at_most("percentage of the accesses made by the busiest work-item",
                            trace.accesses.item_percent(), 1.5,
                            "Each work-item fetches one element of each tile, and computes one "
                            "element of the product.");
}

}  // namespace

TEST_CASE("the product is right, and each work-group reads its inputs once") {
    const cl::Program program = opencl::build(source_path("cl-local-matmul.cl"));
    using Shape = std::array<int, 3>;
    for (const auto& [rows, inner, cols] :
         opencl::driver_sizes<Shape>({{16, 32, 32}, {1, 1, 1}, {17, 17, 17}, {3, 33, 5}},
                                     {{37, 1031, 70}, {263, 19, 290}}, {{301, 517, 259}})) {
        CAPTURE(rows, inner, cols);
        const Problem problem{rows, inner, cols};
        const opencl::Trace trace = multiply(program, problem);
        require_product(problem);
        if (rows >= tile && cols >= tile) require_tiles(trace, problem);
    }
    // This also holds on a machine with no Oclgrind, where nothing is counted.
    require(opencl::session().on_oclgrind || opencl::declares_local_memory(opencl::load_source(
                                                 source_path("cl-local-matmul.cl"))),
            "The product is right, but the kernel uses no local memory.\n16 work-items of a group "
            "need each element. Let one of them fetch it into a __local tile.");
}

TEST_CASE("2048 x 2048 x 2048", "[.time]") {
    const cl::Program program = opencl::build(source_path("cl-local-matmul.cl"));
    const Problem problem{2048, 2048, 2048};
    time_on_host([&] { multiply(program, problem); });
    const std::vector<float> product = opencl::to_host<float>(problem.product);
    double corner = 0;
    for (std::size_t k = 0; k < 2048; ++k)
        corner += double{problem.left[k]} * problem.right[k * 2048];
    require_close("product[0]", product[0], corner,
                  {.absolute = 2048.0 * 2048 * unit_roundoff<float>});
}
