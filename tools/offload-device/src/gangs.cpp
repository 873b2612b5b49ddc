#include "gangs.hpp"

#include "kernel.hpp"

#include <offload/device.hpp>
#include <offload/openacc_loops.hpp>

#include <algorithm>
#include <utility>

namespace offload::detail {

Gangs::Gangs(Timeline& timeline, OperationId operation, unsigned requested)
    : timeline_(timeline), requested_(requested), place_{operation} {}

// As in GCC, a region with no gang loop gets one gang unless it asks for more.
int Gangs::count() const {
    if (!marked_ || serial_) {
        return 1;
    }
    if (requested_ != 0) {
        return static_cast<int>(std::min(requested_, static_cast<unsigned>(most_gangs)));
    }
    return has_gang_loop_ ? most_gangs : 1;
}

bool Gangs::next_gang() {
    place_ = {place_.operation, place_.team + 1};
    actor_ = nobody;
    loops_.clear();
    scalars_.clear();
    gang_loops_ = 0;
    return place_.team < count();
}

void Gangs::begin_region() { marked_ = in_region_ = true; }

void Gangs::begin_serial_region() { serial_ = marked_ = in_region_ = true; }

void Gangs::end_region() { in_region_ = false; }

// Workers wait for each other at both ends of a worker loop, and so do lanes. Gangs never wait.
void Gangs::synchronize(unsigned levels) {
    if ((levels & worker_level) != 0) {
        ++place_.phase;
        place_.thread = 0;
    }
    if ((levels & vector_level) != 0) {
        ++place_.lane_phase;
        place_.lane = 0;
    }
    actor_ = nobody;
}

void Gangs::begin_loop(unsigned levels) {
    loops_.push_back({levels});
    synchronize(levels);
    if ((levels & gang_level) != 0) {
        has_gang_loop_ = true;
        place_.stage = ++gang_loops_;
    }
}

void Gangs::end_loop() {
    const unsigned levels = loops_.back().levels;
    loops_.pop_back();
    synchronize(levels);
    if ((levels & gang_level) != 0) {
        place_.stage = 0;
    }
    if (std::ranges::all_of(loops_, [](const Loop& loop) { return loop.levels == gang_level; })) {
        scalars_.clear();
    }
}

bool Gangs::begin_iteration(unsigned levels) {
    if (loops_.empty()) {  // A `parallel loop`, which begins and ends with its kernel.
        marked_ = true;
        begin_loop(levels);
    }
    Loop& loop = loops_.back();
    loop.in_iteration = true;
    if (serial_) {
        return true;
    }
    std::size_t rest = loop.iterations++;
    const auto deal = [&](int among) {
        const auto size = static_cast<std::size_t>(among);
        return static_cast<int>(std::exchange(rest, rest / size) % size);
    };
    if ((levels & vector_level) != 0) {
        place_.lane = deal(vector_lanes);
        actor_ = nobody;
    }
    if ((levels & worker_level) != 0) {
        place_.thread = deal(workers);
        actor_ = nobody;
    }
    return (levels & gang_level) == 0 || deal(count()) == place_.team;
}

void Gangs::end_iteration() { loops_.back().in_iteration = false; }

void Gangs::watch_scalar(std::uintptr_t address) { scalars_.try_emplace(address); }

std::optional<Access> Gangs::access_scalar(std::uintptr_t address, const Access& access) {
    const auto scalar = scalars_.find(address);
    if (scalar == scalars_.end()) {
        return std::nullopt;
    }
    if (access.writes) {
        scalar->second = access;
    } else if (!access.atomic && timeline_.concurrent(scalar->second.actor, access.actor)) {
        return scalar->second;
    }
    return std::nullopt;
}

ActorId Gangs::actor() {
    if (actor_ == nobody) {
        actor_ = timeline_.add_actor(place_);
    }
    return actor_;
}

bool Gangs::combining() const {
    if (loops_.empty()) {
        return !in_region_;
    }
    return !loops_.back().in_iteration && (loops_.back().levels & gang_level) != 0;
}

namespace {

// Marked code also runs on the host: in a routine, or under a false `if` clause.
template <typename... Arguments>
void tell(void (Gangs::*event)(Arguments...), Arguments... arguments) {
    if (Gangs* const gangs = Kernel::current_gangs()) {
        (gangs->*event)(arguments...);
    }
}

}  // namespace

// The calls that mark/marks.cpp puts into a program.
extern "C" {

void offload_begin_region() noexcept { tell(&Gangs::begin_region); }
void offload_begin_serial_region() noexcept { tell(&Gangs::begin_serial_region); }
void offload_end_region() noexcept { tell(&Gangs::end_region); }
void offload_begin_loop(unsigned levels) noexcept { tell(&Gangs::begin_loop, levels); }
void offload_end_loop() noexcept { tell(&Gangs::end_loop); }
void offload_end_iteration() noexcept { tell(&Gangs::end_iteration); }

bool offload_begin_iteration(unsigned levels) noexcept {
    Gangs* const gangs = Kernel::current_gangs();
    return gangs == nullptr || gangs->begin_iteration(levels);
}

void offload_watch_scalar(const volatile void* address) noexcept {
    tell(&Gangs::watch_scalar, reinterpret_cast<std::uintptr_t>(address));
}

// GCC passes num_gangs to the device only if it is not a constant.
int offload_hide_constant(int value) noexcept { return value; }

}  // extern "C"

}  // namespace offload::detail
