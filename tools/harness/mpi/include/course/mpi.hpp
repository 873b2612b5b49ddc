// Running a test on several ranks, so that the student reads one message and never waits for ever,
// and seeing what the answer asks of MPI.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "course/test.hpp"

namespace course::mpi {

// Every process calls this. The first `count` call `work`, with a communicator of their own. The
// first to fail speaks for all, and a rank that is stuck fails with `what` in its message.
void run(int count, const std::string& what, const std::function<void(MPI_Comm)>& work);

// The bytes that this rank sent to each rank, in messages and in collective calls.
using Traffic = std::vector<std::int64_t>;

// Every rank of `comm` calls this, inside `run`, to call the answer. Fails if the answer sends on
// MPI_COMM_WORLD, if it changes a buffer that is being sent, or if it misses the floor
// many_threads: one rank must not collect nearly all of the data.
Traffic watch(MPI_Comm comm, const std::function<void()>& answer);

struct Messages {
    int count = 0;
    std::int64_t bytes = 0;
    int had_arrived = 0;  // Receives that began only after MPI_Probe had waited for the message.
};

// Inside `watch`: those begun without blocking, and not yet known to be complete. MPI_PROC_NULL is
// not counted.
Messages sends_under_way();
Messages receives_under_way();

// True if the data of a send that is under way begins in this memory.
bool is_being_sent(const void* memory, std::size_t bytes);

}  // namespace course::mpi
