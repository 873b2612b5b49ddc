// Lets an observer keep its own state on a buffer, block, warp or frame that knows nothing of it.
#pragma once

#include <memory>
#include <vector>

namespace warpsim {

class Attachments {
public:
    // Made on first use, and destroyed with its owner. It is no part of the owner's value.
    template <class State>
    State& attached() const {
        for (const Entry& entry : entries_) {
            if (entry.key == &key<State>) return *static_cast<State*>(entry.state.get());
        }
        return attach<State>();
    }

    void drop_attachments() { entries_.clear(); }

private:
    struct Entry {
        const char* key;
        std::unique_ptr<void, void (*)(void*)> state;
    };

    // Its address identifies the type.
    template <class State>
    static constexpr char key = 0;

    template <class State>
    [[gnu::cold]] State& attach() const {
        const auto destroy = [](void* state) { delete static_cast<State*>(state); };
        entries_.push_back({&key<State>, {new State(), destroy}});
        return *static_cast<State*>(entries_.back().state.get());
    }

    mutable std::vector<Entry> entries_;
};

}  // namespace warpsim
