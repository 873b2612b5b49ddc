#include "runtime/migrations.hpp"

#include <unistd.h>

#include <utility>

namespace warpsim {
namespace {

u64 page_of(u64 address) { return address / getpagesize() * getpagesize(); }

bool is_managed(const Region* region) {
    return region != nullptr && region->kind == RegionKind::managed;
}

}  // namespace

void Migrations::set_counting(bool counts) {
    counts_ = counts;
    pages_.clear();
}

void Migrations::note_device_writes(const Footprint& footprint) {
    if (!counts_) return;
    for (const Use& use : footprint) {
        if (use.kind == AccessKind::load || !is_managed(memory_.find(use.region))) continue;
        for (const Span& span : use.spans) {
            for (u64 page = page_of(span.begin); page < span.end; page += getpagesize())
                pages_.insert(page);
        }
    }
}

void Migrations::note_host_access(Span bytes) {
    for (u64 page = page_of(bytes.begin); page < bytes.end; page += getpagesize())
        bytes_moved_ += pages_.erase(page) * getpagesize();
}

std::vector<Span> Migrations::pages_on_device() const {
    std::vector<Span> runs;
    for (const u64 page : pages_) {
        if (runs.empty() || runs.back().end != page) runs.push_back({page, page});
        runs.back().end += getpagesize();
    }
    std::erase_if(runs, [&](const Span& run) { return !is_managed(memory_.find(run.begin)); });
    return runs;
}

u64 Migrations::take_bytes_moved() { return std::exchange(bytes_moved_, 0); }

}  // namespace warpsim
