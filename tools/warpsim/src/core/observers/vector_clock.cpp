#include "observers/vector_clock.hpp"

namespace warpsim {
namespace {

// One to one, and spreads neighbouring keys over the trie.
u64 scattered(u64 key) { return key * 0x9E37'79B9'7F4A'7C15; }

unsigned side_of(u64 hash, unsigned depth) { return hash >> (63 - depth) & 1; }

}  // namespace

struct VectorClock::Node {
    u64 hash = 0;
    u32 time = 0;  // Never 0 in a leaf, and always in a fork.
    std::array<Link, 2> children;
};

u32 VectorClock::at(u64 key) const {
    const u64 hash = scattered(key);
    const Node* node = root_.get();
    for (unsigned depth = 0; node != nullptr && node->time == 0; ++depth) {
        node = node->children[side_of(hash, depth)].get();
    }
    return node != nullptr && node->hash == hash ? node->time : 0;
}

void VectorClock::raise(u64 key, u32 time) {
    if (time > at(key))
        root_ = joined(root_, std::make_shared<Node>(Node{scattered(key), time, {}}), 0);
}

void VectorClock::join(const VectorClock& other) { root_ = joined(root_, other.root_, 0); }

VectorClock::Link VectorClock::joined(const Link& one, const Link& other, unsigned depth) {
    if (!other || one == other) return one;
    if (!one) return other;
    if (one->time != 0 && other->time != 0 && one->hash == other->hash) {
        return one->time > other->time ? one : other;
    }
    const auto child = [depth](const Link& node, unsigned side) {
        if (node->time == 0) return node->children[side];
        return side_of(node->hash, depth) == side ? node : Link{};
    };
    std::array<Link, 2> children;
    for (unsigned side = 0; side < 2; ++side) {
        children[side] = joined(child(one, side), child(other, side), depth + 1);
    }
    if (children == other->children) return other;
    if (children == one->children) return one;
    return std::make_shared<Node>(Node{0, 0, std::move(children)});
}

}  // namespace warpsim
