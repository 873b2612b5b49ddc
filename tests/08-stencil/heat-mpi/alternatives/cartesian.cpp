// A Cartesian communicator of the ranks that have rows, and a type for a row without its ghosts.
#include <array>

#include "heat-mpi.hpp"

namespace heat {

Share share_of(std::int64_t rows, int rank, int ranks) {
    const std::int64_t before = rows * rank / ranks;
    return {1 + before, rows * (rank + 1) / ranks - before};
}

void solve_mpi(Slab& slab, std::int64_t rows, std::int64_t steps, MPI_Comm comm) {
    int rank = 0;
    int ranks = 0;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    MPI_Comm active = MPI_COMM_NULL;
    MPI_Comm_split(comm, share_of(rows, rank, ranks).count > 0 ? 0 : MPI_UNDEFINED, -rank, &active);
    if (active == MPI_COMM_NULL) return;

    const int periodic = 0;
    MPI_Comm line = MPI_COMM_NULL;
    MPI_Comm_size(active, &ranks);
    MPI_Cart_create(active, 1, &ranks, &periodic, 0, &line);
    int above = 0;
    int below = 0;
    MPI_Cart_shift(line, 0, 1, &below, &above);
    MPI_Datatype row = MPI_DATATYPE_NULL;
    MPI_Type_contiguous(static_cast<int>(slab.top_row().size()) - 2, MPI_DOUBLE, &row);
    MPI_Type_commit(&row);

    for (std::int64_t done = 0; done < steps; ++done) {
        std::array<MPI_Request, 4> requests{};
        MPI_Isend(&slab.top_row()[1], 1, row, above, 1, line, &requests[0]);
        MPI_Isend(&slab.bottom_row()[1], 1, row, below, 2, line, &requests[1]);
        MPI_Irecv(&slab.ghost_above()[1], 1, row, above, 2, line, &requests[2]);
        MPI_Irecv(&slab.ghost_below()[1], 1, row, below, 1, line, &requests[3]);
        slab.update_inner();
        for (MPI_Request request : requests) MPI_Wait(&request, MPI_STATUS_IGNORE);
        slab.update_edges();
        MPI_Barrier(line);
    }
    MPI_Type_free(&row);
    MPI_Comm_free(&line);
    MPI_Comm_free(&active);
}

}  // namespace heat
