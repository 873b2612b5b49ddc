// unsynchronized: work that may still be running, set against later work and against the host.
#pragma once

#include <deque>
#include <vector>

#include "runtime/work.hpp"
#include "simulator/simulator.hpp"

namespace warpsim {

class Hazards {
public:
    explicit Hazards(Simulator& simulator)
        : sources_(simulator.sources), memory_(simulator.memory), faults_(simulator.faults) {}

    // Reports conflicts with earlier work that `operation` is not ordered after, and remembers it.
    void add(const Operation& operation, const Work& work, Footprint footprint);

    // Forgets the work that the host has waited for.
    void retire(const StreamClock& host);

    // Locks the pages of pinned and managed memory that are in use by work that `clock` does not
    // cover.
    void lock_pages(const StreamClock& clock);
    void relock_pages();

    // The host touched a locked page. That is a fault if these very bytes are in use.
    void host_touched(u64 address, bool writes, const HostStack& where);

private:
    struct Pending {
        std::size_t position = 0;
        std::string name;
        HostStack issued_at;
        Footprint footprint;
        bool host_reported = false;
    };

    template <class Visit>
    void for_each_unfinished(const StreamClock& clock, Visit visit);
    void compare(const Pending& earlier, const Pending& later);
    void add_notes(std::vector<Note>& notes, const Pending& pending, const Use& use) const;
    void lock(const Pending& pending, bool for_writes);

    Sources& sources_;
    DeviceMemory& memory_;
    FaultLog& faults_;
    std::vector<std::deque<Pending>> streams_;
    std::vector<u64> locked_regions_;
    StreamClock host_clock_;
};

}  // namespace warpsim
