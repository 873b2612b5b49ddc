// What the answer asks of MPI, seen through MPI's profiling interface.
#include <set>
#include <string_view>

#include "course/mpi.hpp"

namespace course::mpi {
namespace {

// The floor judges only runs that send at least this many bytes.
constexpr std::int64_t enough_to_judge = 65'536;

struct Message {
    MPI_Request request;      // Not unique: all that complete at once may share a handle.
    const MPI_Request* kept;  // Where the answer had it stored.
    bool is_send;
    int peer;
    std::int64_t bytes;
    std::string_view buffer;  // Of a send, unless it has gaps.
    std::string contents;
    const void* first = nullptr;  // Of a send's data.
    bool had_arrived = false;     // A receive that began after MPI_Probe had waited for it.
};

MPI_Comm watched = MPI_COMM_NULL;
Traffic sent;
std::vector<Message> under_way;
std::set<int> probed;  // The peers whose next message MPI_Probe has waited for.

std::int64_t bytes_in(int count, MPI_Datatype type) {
    int size = 0;
    PMPI_Type_size(type, &size);
    return std::int64_t{count} * size;
}

bool is_watched(MPI_Comm comm) {
    if (watched == MPI_COMM_NULL) return false;
    require(comm != MPI_COMM_WORLD || watched == MPI_COMM_WORLD,
            "A call names MPI_COMM_WORLD. Use the communicator that you were given.\nIt may have "
            "fewer ranks, and its ranks may have other numbers.");
    return true;
}

// The answer may have made a communicator of its own, with other numbers.
void count_to(int peer, int count, MPI_Datatype type, MPI_Comm comm) {
    int ranks = 0;
    if (!is_watched(comm) || PMPI_Comm_size(comm, &ranks) != MPI_SUCCESS) return;
    if (peer < 0 || peer >= ranks) return;
    MPI_Group from = MPI_GROUP_NULL;
    MPI_Group to = MPI_GROUP_NULL;
    PMPI_Comm_group(comm, &from);
    PMPI_Comm_group(watched, &to);
    int rank = MPI_UNDEFINED;
    PMPI_Group_translate_ranks(from, 1, &peer, to, &rank);
    PMPI_Group_free(&from);
    PMPI_Group_free(&to);
    if (rank != MPI_UNDEFINED) sent[rank] += bytes_in(count, type);
}

void count_to_all(int count, MPI_Datatype type, MPI_Comm comm) {
    int ranks = 0;
    PMPI_Comm_size(comm, &ranks);
    for (int peer = 0; peer < ranks; ++peer) count_to(peer, count, type, comm);
}

int rank_in(MPI_Comm comm) {
    int rank = 0;
    PMPI_Comm_rank(comm, &rank);
    return rank;
}

void begin_send(const void* data, int count, MPI_Datatype type, int peer, MPI_Request* request) {
    if (watched == MPI_COMM_NULL) return;
    const std::int64_t bytes = bytes_in(count, type);
    MPI_Aint first = 0;
    MPI_Aint extent = 0;
    PMPI_Type_get_extent(type, &first, &extent);
    std::string_view buffer;
    if (peer != MPI_PROC_NULL && first == 0 && extent * count == bytes) {
        buffer = {static_cast<const char*>(data), static_cast<std::size_t>(bytes)};
    }
    for (Message& message : under_way) {
        if (message.kept == request) message.kept = nullptr;
    }
    under_way.push_back({*request, request, true, peer, bytes, buffer, std::string(buffer), data});
}

// A handle that was copied elsewhere may be another message's, whose buffer is free to change.
void complete(MPI_Request request, const MPI_Request* kept) {
    auto found = std::ranges::find_if(under_way, [&](const Message& message) {
        return message.request == request && message.kept == kept;
    });
    if (found != under_way.end()) {
        require(found->buffer == found->contents,
                "A buffer was changed after MPI_Isend, before anything had waited for that send.\n"
                "MPI may still be reading it. Each message under way needs a buffer of its own.");
    } else {
        found = std::ranges::find(under_way, request, &Message::request);
        for (Message& message : under_way) {
            if (message.request == request) message.kept = nullptr;
        }
    }
    if (found != under_way.end()) under_way.erase(found);
}

// Whichever call completes a request sets it to MPI_REQUEST_NULL.
template <typename Call>
int completing(MPI_Request* requests, int count, Call call) {
    const std::vector<MPI_Request> before(requests, requests + count);
    const int status = call();
    for (int i = 0; i < count; ++i) {
        if (requests[i] == MPI_REQUEST_NULL) complete(before[i], requests + i);
    }
    return status;
}

Messages messages_under_way(bool is_send) {
    Messages messages;
    for (const Message& message : under_way) {
        if (message.is_send != is_send || message.peer == MPI_PROC_NULL) continue;
        ++messages.count;
        messages.bytes += message.bytes;
        messages.had_arrived += message.had_arrived ? 1 : 0;
    }
    return messages;
}

// `received` has the bytes that reached each rank. Of two ranks, one may well send and one receive.
void require_no_collector(const Traffic& received) {
    const std::int64_t total = std::accumulate(received.begin(), received.end(), std::int64_t{0});
    if (received.size() < 3 || total < enough_to_judge) return;
    const auto most = std::ranges::max_element(received);
    require(*most <= total / 4 * 3,
            "Rank {} receives {} of the {} bytes that all ranks send.\nEach rank must work on its "
            "own share of the data. Do not collect the data on one rank.",
            most - received.begin(), *most, total);
}

}  // namespace

Messages sends_under_way() { return messages_under_way(true); }
Messages receives_under_way() { return messages_under_way(false); }

bool is_being_sent(const void* memory, std::size_t bytes) {
    const void* const end = static_cast<const char*>(memory) + bytes;
    return std::ranges::any_of(under_way, [&](const Message& message) {
        return message.is_send && message.peer != MPI_PROC_NULL &&
               !std::less()(message.first, memory) && std::less()(message.first, end);
    });
}

Traffic watch(MPI_Comm comm, const std::function<void()>& answer) {
    int ranks = 0;
    PMPI_Comm_size(comm, &ranks);
    sent.assign(ranks, 0);
    under_way.clear();
    probed.clear();
    watched = comm;
    answer();
    watched = MPI_COMM_NULL;
    sent[rank_in(comm)] = 0;

    Traffic received(ranks);
    PMPI_Allreduce(sent.data(), received.data(), ranks, MPI_INT64_T, MPI_SUM, comm);
    if (applies(Floor::many_threads)) require_no_collector(received);
    return sent;
}

// These are weak, so that a test may define its own.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI has its own names
#define WRAPPER extern "C" [[gnu::weak]] int

#define SEND(name)                                                                        \
    WRAPPER MPI_##name(const void* data, int count, MPI_Datatype type, int peer, int tag, \
                       MPI_Comm comm) {                                                   \
        count_to(peer, count, type, comm);                                                \
        return PMPI_##name(data, count, type, peer, tag, comm);                           \
    }

#define BEGIN_SEND(name)                                                                  \
    WRAPPER MPI_##name(const void* data, int count, MPI_Datatype type, int peer, int tag, \
                       MPI_Comm comm, MPI_Request* request) {                             \
        count_to(peer, count, type, comm);                                                \
        const int status = PMPI_##name(data, count, type, peer, tag, comm, request);      \
        begin_send(data, count, type, peer, request);                                     \
        return status;                                                                    \
    }

SEND(Send)
SEND(Ssend)
SEND(Bsend)
BEGIN_SEND(Isend)
BEGIN_SEND(Issend)

WRAPPER MPI_Irecv(void* data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
                  MPI_Request* request) {
    const bool watching = is_watched(comm);
    const int status = PMPI_Irecv(data, count, type, peer, tag, comm, request);
    if (watching) {
        under_way.push_back({*request, request, false, peer, bytes_in(count, type)});
        under_way.back().had_arrived = probed.erase(peer) > 0;
    }
    return status;
}

WRAPPER MPI_Probe(int peer, int tag, MPI_Comm comm, MPI_Status* status) {
    MPI_Status own;
    MPI_Status* const found = status == MPI_STATUS_IGNORE ? &own : status;
    const int error = PMPI_Probe(peer, tag, comm, found);
    if (is_watched(comm)) probed.insert(found->MPI_SOURCE);
    return error;
}

WRAPPER MPI_Sendrecv(const void* data, int count, MPI_Datatype type, int peer, int tag, void* in,
                     int in_count, MPI_Datatype in_type, int from, int in_tag, MPI_Comm comm,
                     MPI_Status* status) {
    count_to(peer, count, type, comm);
    return PMPI_Sendrecv(data, count, type, peer, tag, in, in_count, in_type, from, in_tag, comm,
                         status);
}

WRAPPER MPI_Sendrecv_replace(void* data, int count, MPI_Datatype type, int peer, int tag, int from,
                             int in_tag, MPI_Comm comm, MPI_Status* status) {
    count_to(peer, count, type, comm);
    return PMPI_Sendrecv_replace(data, count, type, peer, tag, from, in_tag, comm, status);
}

WRAPPER MPI_Bcast(void* data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
    if (is_watched(comm) && rank_in(comm) == root) count_to_all(count, type, comm);
    return PMPI_Bcast(data, count, type, root, comm);
}

WRAPPER MPI_Reduce(const void* data, void* in, int count, MPI_Datatype type, MPI_Op op, int root,
                   MPI_Comm comm) {
    count_to(root, count, type, comm);
    return PMPI_Reduce(data, in, count, type, op, root, comm);
}

WRAPPER MPI_Allreduce(const void* data, void* in, int count, MPI_Datatype type, MPI_Op op,
                      MPI_Comm comm) {
    count_to_all(count, type, comm);
    return PMPI_Allreduce(data, in, count, type, op, comm);
}

// With MPI_IN_PLACE, MPI ignores the count and the type of what is sent.
WRAPPER MPI_Gather(const void* data, int count, MPI_Datatype type, void* in, int in_count,
                   MPI_Datatype in_type, int root, MPI_Comm comm) {
    if (data != MPI_IN_PLACE) count_to(root, count, type, comm);
    return PMPI_Gather(data, count, type, in, in_count, in_type, root, comm);
}

WRAPPER MPI_Gatherv(const void* data, int count, MPI_Datatype type, void* in, const int* in_counts,
                    const int* offsets, MPI_Datatype in_type, int root, MPI_Comm comm) {
    if (data != MPI_IN_PLACE) count_to(root, count, type, comm);
    return PMPI_Gatherv(data, count, type, in, in_counts, offsets, in_type, root, comm);
}

WRAPPER MPI_Allgather(const void* data, int count, MPI_Datatype type, void* in, int in_count,
                      MPI_Datatype in_type, MPI_Comm comm) {
    count_to_all(in_count, in_type, comm);
    return PMPI_Allgather(data, count, type, in, in_count, in_type, comm);
}

WRAPPER MPI_Allgatherv(const void* data, int count, MPI_Datatype type, void* in,
                       const int* in_counts, const int* offsets, MPI_Datatype in_type,
                       MPI_Comm comm) {
    count_to_all(in_counts[rank_in(comm)], in_type, comm);
    return PMPI_Allgatherv(data, count, type, in, in_counts, offsets, in_type, comm);
}

WRAPPER MPI_Wait(MPI_Request* request, MPI_Status* status) {
    return completing(request, 1, [&] { return PMPI_Wait(request, status); });
}

WRAPPER MPI_Waitall(int count, MPI_Request* requests, MPI_Status* statuses) {
    return completing(requests, count, [&] { return PMPI_Waitall(count, requests, statuses); });
}

WRAPPER MPI_Waitany(int count, MPI_Request* requests, int* index, MPI_Status* status) {
    return completing(requests, count,
                      [&] { return PMPI_Waitany(count, requests, index, status); });
}

WRAPPER MPI_Waitsome(int count, MPI_Request* requests, int* done, int* indices,
                     MPI_Status* statuses) {
    return completing(requests, count,
                      [&] { return PMPI_Waitsome(count, requests, done, indices, statuses); });
}

WRAPPER MPI_Test(MPI_Request* request, int* done, MPI_Status* status) {
    return completing(request, 1, [&] { return PMPI_Test(request, done, status); });
}

WRAPPER MPI_Testall(int count, MPI_Request* requests, int* done, MPI_Status* statuses) {
    return completing(requests, count,
                      [&] { return PMPI_Testall(count, requests, done, statuses); });
}

WRAPPER MPI_Testany(int count, MPI_Request* requests, int* index, int* done, MPI_Status* status) {
    return completing(requests, count,
                      [&] { return PMPI_Testany(count, requests, index, done, status); });
}

WRAPPER MPI_Testsome(int count, MPI_Request* requests, int* done, int* indices,
                     MPI_Status* statuses) {
    return completing(requests, count,
                      [&] { return PMPI_Testsome(count, requests, done, indices, statuses); });
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace course::mpi
