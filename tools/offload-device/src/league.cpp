#include "league.hpp"

#include <algorithm>
#include <deque>
#include <vector>

namespace offload::detail {

void League::switch_to(Thread& thread) {
    thread_ = &thread;
    thread.actor = timeline_.add_actor({.operation = operation_,
                                        .team = team_,
                                        .thread = thread.number,
                                        .phase = phase_,
                                        .stage = in_parallel() ? regions_ : 0});
}

void League::run(Body kernel, void* arguments) {
    switch_to(initial_thread_);
    Fiber(0, stacks_, kernel, arguments).resume();
}

void League::abandon() {
    abandoned_ = true;
    Fiber::yield();
}

bool League::next_team(unsigned teams, unsigned thread_limit, bool first) {
    if (first) {
        teams_ = teams == 0 ? default_teams : static_cast<int>(teams);
        if (thread_limit != 0) {
            thread_limit_ =
                static_cast<int>(std::min(thread_limit, static_cast<unsigned>(thread_limit_)));
            threads_per_team_ = std::min(threads_per_team_, thread_limit_);
        }
    } else if (team_ + 1 == teams_) {
        return false;
    } else {
        ++team_;
        regions_ = 0;
    }
    switch_to(initial_thread_);
    return true;
}

void League::parallel(Body body, void* shared, unsigned threads, const DealtLoop& loop) {
    if (in_parallel()) {  // A nested region gets a team of one, as on a GPU.
        Thread& outer = *thread_;
        Thread alone{0, 1, outer.actor, outer.locks_held, loop};
        thread_ = &alone;
        body(shared);
        thread_ = &outer;
        return;
    }

    const int size = static_cast<int>(std::min(threads, static_cast<unsigned>(thread_limit_)));
    ++regions_;
    threads_started_ += static_cast<std::size_t>(size);
    {  // Gone before an abandoned kernel leaves this stack for good.
        std::vector<Thread> team;
        std::deque<Fiber> fibers;
        for (int number = 0; number < size; ++number) {
            team.push_back({number, size, nobody, 0, loop});
            fibers.emplace_back((number + 1) * stacks_, stacks_, body, shared);
        }
        while (!abandoned_ && !std::ranges::all_of(fibers, &Fiber::finished)) {
            ++phase_;
            for (std::size_t i = 0; i < team.size() && !abandoned_; ++i) {
                if (!fibers[i].finished()) {
                    switch_to(team[i]);
                    fibers[i].resume();
                }
            }
        }
        ++phase_;
        switch_to(initial_thread_);
    }
    if (abandoned_) {
        Fiber::yield();
    }
}

void League::barrier() {
    if (thread_->team_size > 1) {
        Fiber::yield();
    }
}

}  // namespace offload::detail
