#include <course/kokkos.hpp>
#include <optional>

#include "kokkos.hpp"

using namespace course;

namespace {

// The most that single iterations may do. A team for each few hundred rows stays well below it.
constexpr double longest_share = 0.2;

Vector make_vector(const std::string& name, const std::vector<double>& values) {
    Vector view(name, values.size());
    std::ranges::copy(values, view.data());
    return view;
}

// The error of a sum of products: one rounding for each term, here and in the answer.
struct Sum {
    double value = 0;
    double error = 0;
};

Sum sum_of_products(const double* left, const std::vector<double>& right) {
    Sum sum;
    for (std::size_t i = 0; i < right.size(); ++i) {
        sum.value += left[i] * right[i];
        sum.error += std::abs(left[i] * right[i]);
    }
    sum.error *= 2 * static_cast<double>(right.size()) * unit_roundoff<double>;
    return sum;
}

void require_all_read(const std::string& name, const kokkos::Report& report,
                      const kokkos::DeviceView& view) {
    const std::uint64_t reads = report.views.at(view.label).kernel_reads;
    require(!report.watched || reads >= view.size,
            "In {}, the parallel patterns made only {} reads of `{}`, which has {} elements.\nThey "
            "must do all of the work on the views, and leave none for a loop on the host.",
            name, reads, view.label, view.size);
}

void check_upload(const std::vector<double>& values, const Matrix& matrix) {
    const kokkos::Usage usage =
        kokkos::run("upload()", {}, {matrix}, [&] { upload(values, matrix); }).views.at("matrix");
    require(usage.copied_into && !usage.changed_by_kernel,
            "upload() ended without a Kokkos::deep_copy that fills `matrix`.\n`values` and a "
            "mirror are in the host's memory, which a GPU cannot reach in any other way.");
    std::vector<double> stored(values.size());
    const std::size_t rows = matrix.extent(0);
    const std::size_t cols = matrix.extent(1);
    const double* const data = matrix.data();
    for (std::size_t i = 0; i < stored.size(); ++i) stored[i] = data[i % cols * rows + i / cols];
    require_equal(
        "matrix", stored, values,
        {.columns = cols,
         .advice = "The view is column-major. Index it as (row, col), not through data()."});
}

void check_multiply(const std::vector<double>& values, const Matrix& matrix) {
    const std::size_t rows = matrix.extent(0);
    const auto host_x = random_values<double>(matrix.extent(1), -2, 2);
    const Vector x = make_vector("x", host_x);
    const Vector y = make_vector("y", random_values<double>(rows, 1, 2));
    std::optional<OptOut> few_rows;
    if (rows < 1000) few_rows.emplace(Floor::many_threads, "One team may take this many rows.");
    const kokkos::Report report =
        kokkos::run("multiply()", {matrix, x}, {y}, [&] { multiply(matrix, x, y); });

    std::vector<double> expected;
    Tolerance tolerance;
    for (std::size_t row = 0; row < rows; ++row) {
        const Sum sum = sum_of_products(&values[row * host_x.size()], host_x);
        expected.push_back(sum.value);
        tolerance.each.push_back(sum.error);
    }
    require_close("y", std::vector(y.data(), y.data() + rows), expected, tolerance);
    require(report.watched || report.views.at("y").changed_by_kernel,
            "multiply() wrote `y` outside a Kokkos::parallel_for.");
    require_all_read("multiply()", report, matrix);
    require_all_read("multiply()", report, x);
    if (!few_rows) kokkos::require_spread("multiply()", report, longest_share);
}

}  // namespace

TEST_CASE("Kokkos does the copy and the loop") {
    kokkos::start();
    for (const auto& [rows, cols] : {std::array{5, 3}, {1, 1}, {45, 1031}, {8209, 9}}) {
        CAPTURE(rows, cols);
        const auto values = random_values<double>(static_cast<std::size_t>(rows) * cols, -2, 2);
        const Matrix matrix("matrix", rows, cols);
        check_upload(values, matrix);
        check_multiply(values, matrix);
    }
}

TEST_CASE("Kokkos does the sum") {
    kokkos::start();
    for (const int n : {5, 1, 129, 70'001}) {
        CAPTURE(n);
        const auto host_x = random_values<double>(n, -2, 2);
        const auto host_y = random_values<double>(n, -2, 2);
        const Vector x = make_vector("x", host_x);
        const Vector y = make_vector("y", host_y);
        double total = 0;
        const kokkos::Report report = kokkos::run("dot()", {x, y}, {}, [&] { total = dot(x, y); });

        const Sum sum = sum_of_products(host_x.data(), host_y);
        require_close("dot", total, sum.value, {.absolute = sum.error},
                      {.advice = "A thread runs many iterations with one `partial`: add to it."});
        require(report.reductions > 0,
                "dot() did not call Kokkos::parallel_reduce.\nWith many threads, adding to one "
                "shared total is a race, or a queue of atomics.");
        require_all_read("dot()", report, x);
        require_all_read("dot()", report, y);
        kokkos::require_spread("dot()", report, longest_share);
        const std::uint64_t outside = report.atomics + report.host_reads;
        require(n < 1000 || outside <= n / 4U,
                "dot() made {} atomic updates or reads on the host, for {} elements.\nLet "
                "Kokkos::parallel_reduce add the products up.",
                outside, n);
    }
}
