// A set-associative cache of lines, which replaces the one that was used longest ago.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "sample/trace.hpp"

namespace warpsim {

constexpr u64 mix(u64 key) {
    key = (key ^ (key >> 31)) * 0x9E37'79B9'7F4A'7C15;
    key = (key ^ (key >> 29)) * 0xBF58'476D'1CE4'E5B9;
    return key ^ (key >> 32);
}

class Cache {
public:
    struct Line {
        u64 key = 0;  // 0 if it is empty.
        u64 last_use = 0;
        double ready = 0;  // When its data arrives.
        u32 written_words = 0;
        u8 sectors = 0;
    };

    explicit Cache(double bytes)
        : sets_(std::max<u64>(static_cast<u64>(bytes / line_bytes / ways), 1)),
          lines_(sets_ * ways) {}

    // The line with that key. If there was none, `evicted` gets the one that it replaces.
    Line& use(u64 key, Line& evicted) {
        Line* const set = &lines_[((mix(key) >> 32) * sets_ >> 32) * ways];
        Line* chosen = set;
        for (Line* line = set; line != set + ways && chosen->key != key; ++line) {
            if (line->key == key || line->last_use < chosen->last_use) chosen = line;
        }
        if (chosen->key != key) evicted = std::exchange(*chosen, {key});
        chosen->last_use = ++uses_;
        return *chosen;
    }

    Line& use(u64 key) {
        Line evicted;
        return use(key, evicted);
    }

private:
    static constexpr u64 ways = 8;

    u64 sets_;
    std::vector<Line> lines_;
    u64 uses_ = 0;
};

}  // namespace warpsim
