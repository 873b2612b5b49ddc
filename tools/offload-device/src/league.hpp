// The teams and threads of one running kernel. Teams run one after another, as do the threads of
// a team between two barriers.
#pragma once

#include "fibers.hpp"
#include "timeline.hpp"

#include <offload/device.hpp>

#include <cstddef>
#include <cstdint>

namespace offload::detail {

/// A loop with a dynamic or guided schedule, whose chunks are dealt out to the threads in turn.
/// Values are unsigned so that signed and unsigned loops, up or down, share the arithmetic.
struct DealtLoop {
    bool active = false;
    std::uint64_t start = 0;
    std::uint64_t step = 0;
    std::uint64_t iterations = 0;
    std::uint64_t chunk = 1;
    std::uint64_t rounds = 0;  ///< How many chunks the thread has asked for.
};

struct Thread {
    int number = 0;
    int team_size = 1;
    ActorId actor = nobody;
    int locks_held = 0;
    DealtLoop loop = {};
};

class League {
public:
    /// The size of a thread's stack, in Fiber's stacks. A host thread has Linux's usual 8 MiB.
    enum class Stacks { device = 1, host = 16 };

    League(Timeline& timeline, OperationId operation, Stacks stacks)
        : timeline_(timeline), operation_(operation), stacks_(static_cast<int>(stacks)) {}

    void run(Body kernel, void* arguments);
    /// Ends the kernel from within one of its threads.
    void abandon();

    /// The head of the loop that GCC makes of a teams construct. Zero asks for the default.
    bool next_team(unsigned teams, unsigned thread_limit, bool first);
    /// Each thread starts inside `loop`, if that is active.
    void parallel(Body body, void* shared, unsigned threads, const DealtLoop& loop);
    void barrier();

    [[nodiscard]] Thread& thread() const { return *thread_; }
    [[nodiscard]] bool in_parallel() const { return thread_ != &initial_thread_; }
    [[nodiscard]] int team() const { return team_; }
    [[nodiscard]] int teams() const { return teams_; }
    [[nodiscard]] int phase() const { return phase_; }
    [[nodiscard]] int threads_per_team() const { return threads_per_team_; }
    [[nodiscard]] std::size_t threads_started() const { return threads_started_; }
    [[nodiscard]] bool abandoned() const { return abandoned_; }

    void* broadcast = nullptr;  ///< What a `copyprivate` clause hands to the other threads.

private:
    void switch_to(Thread& thread);

    Timeline& timeline_;
    OperationId operation_;
    int stacks_;
    Thread initial_thread_;
    Thread* thread_ = &initial_thread_;
    int team_ = 0;
    int teams_ = 1;
    int phase_ = 0;
    int regions_ = 0;  // The parallel regions that this team has begun.
    int threads_per_team_ = default_threads;
    int thread_limit_ = Fiber::stack_count / stacks_ - 1;
    std::size_t threads_started_ = 0;
    bool abandoned_ = false;
};

}  // namespace offload::detail
