#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <future>
#include <stdexcept>

#include "course/mpi.hpp"

namespace course::mpi {
namespace {

constexpr std::chrono::seconds patience(20);
bool failed = false;

// Only one process can create the folder. The others wait for mpirun to end them.
void claim_the_last_word() {
    const std::string name = fmt::format("failed-{}", getppid());
    if (!std::filesystem::create_directory(name)) pause();
    failed = true;
}

void start() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    // After a failure the other ranks may never get there.
    std::atexit([] {
        if (!failed) MPI_Finalize();
    });
}

// By default MPI would end the program, in words that mpirun has been told to leave out.
// NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature
void report_error(MPI_Comm* /*comm*/, int* error, ...) {
    std::array<char, MPI_MAX_ERROR_STRING> text{};
    int length = 0;
    MPI_Error_string(*error, text.data(), &length);
    fail(fmt::format(
        "An MPI call failed with {}.\nWhere a rank has no neighbour, name MPI_PROC_NULL. A receive "
        "needs room for all that is sent.",
        text.data()));
}

void await(const std::future<void>& finished, const std::string& what) {
    if (finished.wait_for(patience) == std::future_status::ready) return;
    claim_the_last_word();
    fmt::print(
        "Deadlock: with {}, a rank is still waiting after {} s.\nEvery send needs a receive with "
        "the same tag on the other rank, and the reverse.\nA rank with no data takes no part.\n",
        what, patience.count());
    detail::record_event("failed");
    std::_Exit(1);
}

}  // namespace

void run(int count, const std::string& what, const std::function<void(MPI_Comm)>& work) {
    [[maybe_unused]] static const bool started = (start(), true);

    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, rank < count ? 0 : MPI_UNDEFINED, rank, &comm);
    if (comm == MPI_COMM_NULL) return;
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    MPI_Comm_create_errhandler(report_error, &handler);
    MPI_Comm_set_errhandler(comm, handler);
    MPI_Errhandler_free(&handler);

    std::string failure;
    detail::failure_handler() = [](const std::string& message) {
        throw std::runtime_error(message);
    };
    {
        std::promise<void> finished;
        const auto watchdog = std::async(std::launch::async, await, finished.get_future(), what);
        try {
            work(comm);
        } catch (const std::exception& error) {
            failure = error.what();
        }
        finished.set_value();
    }
    detail::failure_handler() = nullptr;
    if (!failure.empty()) {
        claim_the_last_word();
        fail(failure);
    }
    MPI_Comm_free(&comm);
}

}  // namespace course::mpi
