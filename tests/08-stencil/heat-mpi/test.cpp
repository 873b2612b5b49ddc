// Four processes run this file. They have the same seed, so each builds the same problems.
#include <course/mpi.hpp>

#include "heat-mpi.hpp"
#include "heat_case.hpp"

using namespace course;

namespace {

constexpr std::int64_t cell_bytes = sizeof(double);

class WatchedSlab : public heat::Slab {
public:
    WatchedSlab(const HeatCase& problem, heat::Share share, bool must_overlap)
        : problem_(problem),
          share_(share),
          must_overlap_(must_overlap),
          field_((share.count + 2) * problem.grid.pitch) {
        if (share.count == 0) return;
        std::copy_n(problem.field.begin() + (share.first - 1) * problem.grid.pitch, field_.size(),
                    field_.begin());
        spare_ = field_;
        above_.assign(row(0).begin(), row(0).end());
        below_.assign(row(share.count + 1).begin(), row(share.count + 1).end());
    }

    [[nodiscard]] std::span<const double> top_row() const override { return row(1); }
    [[nodiscard]] std::span<const double> bottom_row() const override { return row(share_.count); }
    std::span<double> ghost_above() override { return above_; }
    std::span<double> ghost_below() override { return below_; }

    void update_inner() override {
        if (share_.count == 0) return;
        require(!in_step_, "update_inner() was called twice, with no update_edges() between.");
        in_step_ = true;
        if (must_overlap_) require_rows_under_way();
        for (std::int64_t i = 2; i < share_.count; ++i) update(i);
    }

    void update_edges() override {
        if (share_.count == 0) return;
        require(in_step_, "update_edges() ends a step, so update_inner() must come before it.");
        in_step_ = false;
        require(mpi::receives_under_way().count == 0,
                "update_edges() reads the ghost rows, but nothing has waited for a receive into "
                "them.\nThe row may not have arrived.");
        require(!mpi::is_being_sent(field_.data(), field_.size() * sizeof(double)),
                "update_edges() changes the top and bottom rows, but nothing has waited for a send "
                "of them.\nMPI may still be reading the row.");
        std::ranges::copy(above_, field_.begin());
        std::ranges::copy(below_, field_.end() - problem_.grid.pitch);
        update(1);
        update(share_.count);
        std::ranges::copy(spare_, field_.begin());
    }

    // On rank 0, the whole plate.
    [[nodiscard]] std::vector<double> gather(MPI_Comm comm) const {
        const std::int64_t pitch = problem_.grid.pitch;
        std::vector<double> mine(problem_.field.size());
        std::copy_n(field_.begin() + pitch, share_.count * pitch,
                    mine.begin() + (share_.count > 0 ? share_.first * pitch : 0));
        std::vector<double> whole(mine.size());
        MPI_Reduce(mine.data(), whole.data(), static_cast<int>(mine.size()), MPI_DOUBLE, MPI_SUM, 0,
                   comm);
        std::copy_n(problem_.field.begin(), pitch, whole.begin());
        std::copy_n(problem_.field.end() - pitch, pitch, whole.end() - pitch);
        return whole;
    }

private:
    void require_rows_under_way() const {
        const int neighbours = static_cast<int>(share_.first > 1) +
                               static_cast<int>(share_.first + share_.count <= problem_.grid.rows);
        const mpi::Messages sends = mpi::sends_under_way();
        const mpi::Messages receives = mpi::receives_under_way();
        require(sends.count >= neighbours && receives.count >= neighbours,
                "Nothing hides the messages' delay: when update_inner() is called, a rank with {} "
                "neighbour(s)\nhas {} send(s) and {} receive(s) under way. Begin them with "
                "MPI_Isend and MPI_Irecv before\nupdate_inner(), and wait for them after it.",
                neighbours, sends.count, receives.count);
        require(
            receives.had_arrived == 0,
            "Nothing hides the messages' delay: MPI_Probe waits until a message has arrived, and "
            "you call it\nbefore update_inner(). You know each row's length, so begin MPI_Irecv at "
            "once.");
        // A row's two ghost cells never change, so they need not travel.
        const std::int64_t needed = neighbours * problem_.grid.cols * cell_bytes;
        require(std::min(sends.bytes, receives.bytes) >= needed,
                "The messages that are under way during update_inner() are too short to be the "
                "rows:\nthey have {} bytes, and the rows have {}. Pass the rows themselves to "
                "MPI_Isend and MPI_Irecv.",
                std::min(sends.bytes, receives.bytes), needed);
    }

    [[nodiscard]] std::span<const double> row(std::int64_t i) const {
        return std::span(field_).subspan(i * problem_.grid.pitch, problem_.grid.cols + 2);
    }

    void update(std::int64_t i) {
        const auto [centre, vertical, horizontal] = problem_.weights;
        for (std::int64_t j = 1; j <= problem_.grid.cols; ++j) {
            spare_[i * problem_.grid.pitch + j] = centre * row(i)[j] +
                                                  vertical * (row(i - 1)[j] + row(i + 1)[j]) +
                                                  horizontal * (row(i)[j - 1] + row(i)[j + 1]);
        }
    }

    const HeatCase& problem_;
    heat::Share share_;
    bool must_overlap_;
    bool in_step_ = false;
    std::vector<double> field_;
    std::vector<double> spare_;
    std::vector<double> above_;
    std::vector<double> below_;
};

void check_shares(std::int64_t rows, int ranks) {
    std::int64_t next = 1;
    for (int rank = 0; rank < ranks; ++rank) {
        const heat::Share share = heat::share_of(rows, rank, ranks);
        require(share.count == rows / ranks || share.count == (rows + ranks - 1) / ranks,
                "Of {} rows on {} ranks, rank {} has {}. That is not an even share.", rows, ranks,
                rank, share.count);
        require(share.count == 0 || share.first == next,
                "Of {} rows on {} ranks, rank {} begins at row {}. The next free row is {}.", rows,
                ranks, rank, share.first, next);
        next += share.count;
    }
    require(next - 1 == rows, "The shares of {} ranks add up to {} rows, and the plate has {}.",
            ranks, next - 1, rows);
}

// Every rank has rows here. The margins leave room for one more exchange and for short messages.
void require_only_halos(const mpi::Traffic& sent, int rank, HeatShape shape) {
    const std::int64_t row = (shape.cols + 2) * cell_bytes;
    for (int peer = 0; peer < std::ssize(sent); ++peer) {
        const bool is_neighbour = std::abs(peer - rank) == 1;
        require(is_neighbour || sent[peer] < row,
                "Rank {} sent {} bytes to rank {}, which is not its neighbour.\nA rank needs only "
                "one row from the rank above, and one from the rank below.",
                rank, sent[peer], peer);
    }
    for (int peer = 0; peer < std::ssize(sent); ++peer) {
        require(sent[peer] <= row * shape.steps * 3 / 2,
                "Rank {} sent {} bytes to rank {}. One row in each step is {} bytes in all.\nSend "
                "each neighbour only the row that is next to it, and send it once.",
                rank, sent[peer], peer, row * shape.steps);
    }
    if (rank == 0 && sent.size() > 1) {
        report_count("bytes that rank 0 sent to rank 1", static_cast<double>(sent[1]),
                     GoalKind::at_most, 1.5 * static_cast<double>(row * shape.steps));
    }
}

enum class Goal { result, overlap, only_halos };  // Each includes those before it.

void check(int ranks, HeatShape shape, std::string_view advice, Goal goal = Goal::result) {
    const std::int64_t rows = shape.rows;
    const std::int64_t cols = shape.cols;
    const std::int64_t steps = shape.steps;
    CAPTURE(ranks, rows, cols, steps);
    const HeatCase problem(shape);
    mpi::run(ranks, fmt::format("{} rows on {} ranks", rows, ranks), [&](MPI_Comm comm) {
        int rank = 0;
        MPI_Comm_rank(comm, &rank);
        WatchedSlab slab(problem, heat::share_of(rows, rank, ranks), goal != Goal::result);
        const mpi::Traffic sent =
            mpi::watch(comm, [&] { heat::solve_mpi(slab, rows, steps, comm); });
        if (goal == Goal::only_halos) require_only_halos(sent, rank, shape);
        const std::vector<double> result = slab.gather(comm);
        if (rank == 0) problem.require_result(result, advice);
    });
}

}  // namespace

TEST_CASE("every row has one owner, and the shares are even") {
    mpi::run(1, "share_of", [](MPI_Comm /*comm*/) {
        for (int ranks = 1; ranks <= 9; ++ranks) {
            for (std::int64_t rows = 20; rows >= 1; --rows) check_shares(rows, ranks);
        }
        check_shares(5'000'000'003, 1000);
    });
}

TEST_CASE("any number of ranks gives the right field") {
    for (int ranks = 1; ranks <= 4; ++ranks) {
        for (const HeatShape shape : {HeatShape{13, 9, 0}, {13, 9, 2}, {5, 3, 7}}) {
            check(ranks, shape,
                  "In every step, the top row goes to ghost_below() of the rank above, and the\n"
                  "bottom row to ghost_above() of the rank below.");
        }
    }
}

TEST_CASE("the rows travel while the inner rows are updated") {
    check(3, {14, 9, 3}, "", Goal::overlap);
    check(2, {7, 9, 20}, "", Goal::overlap);
}

TEST_CASE("rows may be long, and ranks may outnumber them") {
    check(4, {7, 20'000, 2}, "");  // Too long for MPI to buffer.
    for (const std::int64_t rows : {3, 2, 1}) {
        check(4, {rows, 5, 3}, "A rank with no rows is nobody's neighbour.");
    }
}

TEST_CASE("long rows travel in the same way, and only between neighbours") {
    check(4, {15, 4099, 7}, "", Goal::only_halos);
}
