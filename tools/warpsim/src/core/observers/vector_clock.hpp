// A map from threads and blocks to times, which is cheap to copy and to join with a relative.
#pragma once

#include <memory>

#include "base/lanes.hpp"

namespace warpsim {

// An immutable binary trie. Clocks that descend from each other share most of their nodes, so a
// lock that passes through thousands of blocks costs a logarithm for each.
class VectorClock {
public:
    [[nodiscard]] bool empty() const { return !root_; }

    // 0 for an unknown key.
    [[nodiscard]] u32 at(u64 key) const;

    // Both keep the later of two times.
    void raise(u64 key, u32 time);
    void join(const VectorClock& other);

private:
    struct Node;
    using Link = std::shared_ptr<const Node>;

    static Link joined(const Link& one, const Link& other, unsigned depth);

    Link root_;
};

}  // namespace warpsim
