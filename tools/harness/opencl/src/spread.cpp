// How memory accesses are shared out among work-items and work-groups.
#include "spread.hpp"

#include <algorithm>

namespace course::opencl {
namespace {

using TrafficCounter = std::uint64_t Traffic::*;

void add_access(Traffic& traffic, AccessKind kind, const Span& span) {
    traffic.all += span.size;
    if (span.buffer == nullptr) return;
    if (kind == AccessKind::load) traffic.global_loads += span.size;
    if (kind == AccessKind::store) traffic.global_stores += span.size;
}

void keep_most(Traffic& most, Id& most_id, const Traffic& traffic, const Id& id) {
    if (traffic.all > most.all) most_id = id;
    for (const auto counter : {&Traffic::global_loads, &Traffic::global_stores, &Traffic::all}) {
        most.*counter = std::max(most.*counter, traffic.*counter);
    }
}

double sum_over(const std::vector<Spread>& launches, Traffic Spread::*who, TrafficCounter counter) {
    std::uint64_t sum = 0;
    for (const Spread& launch : launches) sum += launch.*who.*counter;
    return static_cast<double>(sum);
}

}  // namespace

void SpreadCounter::add(AccessKind kind, const Span& span, const Id& group, const Id* item) {
    add_access(total_, kind, span);
    add_access(groups_[group], kind, span);
    if (kind == AccessKind::atomic && span.buffer == nullptr)
        ++local_atomics_[{group, span.offset}];
    if (item == nullptr) return;
    Item& record = items_[*item];
    add_access(record.traffic, kind, span);
    if (kind == AccessKind::store && record.first_store.buffer == nullptr) {
        record.first_store = span;
    }
}

Spread SpreadCounter::result() const {
    Spread spread{.total = total_, .store_stride = store_stride()};
    for (const auto& [id, item] : items_) {
        keep_most(spread.busiest_item, spread.busiest_item_id, item.traffic, id);
    }
    for (const auto& [id, traffic] : groups_) {
        keep_most(spread.busiest_group, spread.busiest_group_id, traffic, id);
    }
    for (const auto& [place, count] : local_atomics_) {
        spread.busiest_local_atomic = std::max(spread.busiest_local_atomic, count);
    }
    return spread;
}

std::size_t SpreadCounter::store_stride() const {
    std::vector<std::size_t> strides;
    for (const auto& [id, item] : items_) {
        const auto next = items_.find({id[0] + 1, id[1], id[2]});
        if (next == items_.end()) continue;
        const Span& one = item.first_store;
        const Span& other = next->second.first_store;
        if (one.buffer == nullptr || one.buffer != other.buffer) continue;
        strides.push_back(std::max(one.offset, other.offset) - std::min(one.offset, other.offset));
    }
    std::ranges::sort(strides);
    return strides.empty() ? 0 : strides[strides.size() / 2];
}

double Accesses::total(TrafficCounter counter) const {
    return sum_over(launches, &Spread::total, counter);
}

double Accesses::busiest_item(TrafficCounter counter) const {
    return sum_over(launches, &Spread::busiest_item, counter);
}

double Accesses::busiest_group(TrafficCounter counter) const {
    return sum_over(launches, &Spread::busiest_group, counter);
}

double Accesses::item_percent(TrafficCounter counter) const {
    return 100 * busiest_item(counter) / std::max(total(counter), 1.0);
}

double Accesses::group_percent(TrafficCounter counter) const {
    return 100 * busiest_group(counter) / std::max(total(counter), 1.0);
}

}  // namespace course::opencl
