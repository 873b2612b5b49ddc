#pragma once

#include <map>
#include <utility>

#include "course/opencl_accesses.hpp"
#include "observer.hpp"

namespace course::opencl {

// Counts the accesses of one launch, by work-item and by work-group.
class SpreadCounter {
public:
    void add(AccessKind kind, const Span& span, const Id& group, const Id* item);
    [[nodiscard]] Spread result() const;

private:
    struct Item {
        Traffic traffic;
        Span first_store;  // In global memory.
    };

    [[nodiscard]] std::size_t store_stride() const;

    Traffic total_;
    std::map<Id, Item> items_;
    std::map<Id, Traffic> groups_;
    std::map<std::pair<Id, std::size_t>, std::size_t> local_atomics_;  // By group and address.
};

}  // namespace course::opencl
