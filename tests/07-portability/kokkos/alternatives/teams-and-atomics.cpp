// A copy for each column, an atomic update for each product, and a team for each part of the sum.
#include "kokkos.hpp"

void upload(const std::vector<double>& values, const Matrix& matrix) {
    for (std::size_t col = 0; col < matrix.extent(1); ++col) {
        const auto column = Kokkos::subview(matrix, Kokkos::ALL, col);
        const auto mirror = Kokkos::create_mirror_view(Kokkos::HostSpace(), column);
        for (std::size_t row = 0; row < matrix.extent(0); ++row) {
            mirror(row) = values[row * matrix.extent(1) + col];
        }
        Kokkos::deep_copy(column, mirror);
    }
}

void multiply(const Matrix& matrix, const Vector& x, const Vector& y) {
    using Cells = Kokkos::MDRangePolicy<Kokkos::Rank<2>>;
    Kokkos::deep_copy(y, 0.0);
    Kokkos::parallel_for(
        Cells({0, 0}, {matrix.extent_int(0), matrix.extent_int(1)}),
        KOKKOS_LAMBDA(int row, int col) {
            Kokkos::atomic_add(&y(row), matrix(row, col) * x(col));
        });
}

double dot(const Vector& x, const Vector& y) {
    using Teams = Kokkos::TeamPolicy<>;
    constexpr int part = 4096;
    const int n = x.extent_int(0);
    double total = 0.0;
    Kokkos::parallel_reduce(
        Teams((n + part - 1) / part, Kokkos::AUTO),
        KOKKOS_LAMBDA(const Teams::member_type& team, double& partial) {
            const int first = team.league_rank() * part;
            double sum = 0.0;
            Kokkos::parallel_reduce(
                Kokkos::TeamThreadRange(team, first, first + part < n ? first + part : n),
                [&](int i, double& own) { own += x(i) * y(i); }, sum);
            Kokkos::single(Kokkos::PerTeam(team), [&] { partial += sum; });
        },
        total);
    return total;
}
