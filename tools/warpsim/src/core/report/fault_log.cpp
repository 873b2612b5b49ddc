#include "report/fault_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "base/text.hpp"

namespace warpsim {
namespace {

constexpr std::size_t message_width = 100;

std::string wrapped(std::string text) {
    for (std::size_t start = 0; text.size() - start > message_width;) {
        std::size_t end = text.find('\n', start);
        if (end == std::string::npos || end - start > message_width) {
            end = text.rfind(' ', start + message_width);
        }
        if (end == std::string::npos || end < start) break;
        text[end] = '\n';
        start = end + 1;
    }
    return text;
}

}  // namespace

void FaultLog::insert(const Key& key, const Diagnosis& diagnosis, u64 count) {
    Fault fault{std::get<FaultKind>(key), diagnosis.headline, {}, count};
    std::vector<Note> notes = diagnosis.notes;
    std::erase_if(notes, [](const Note& note) { return note.location.line == 0; });
    std::size_t place_width = 0;
    std::size_t action_width = 0;
    for (const Note& note : notes) {
        place_width = std::max(place_width, short_name(note.location).size());
        action_width = std::max(action_width, note.action.size());
    }
    for (const Note& note : notes) {
        fault.message += fmt::format("\n  {:{}}  {:{}}  {}", short_name(note.location), place_width,
                                     note.action, action_width, sources_.text_at(note.location));
        fault.locations.push_back(note.location);
    }
    fault.message.append("\n").append(wrapped(diagnosis.advice));

    // An unrolled host loop makes the same call from several addresses.
    const auto same = std::find_if(faults_.begin(), faults_.end(), [&](const Fault& other) {
        return other.message == fault.message;
    });
    index_[key] = same - faults_.begin();
    if (same == faults_.end()) {
        faults_.push_back(std::move(fault));
    } else {
        same->count += count;
    }
}

u64 FaultLog::total(FaultKind kind) const {
    u64 sum = 0;
    for (const Fault& fault : faults_) sum += fault.kind == kind ? fault.count : 0;
    return sum;
}

void FaultLog::adopt(const FaultLog& other, FaultKind kind) {
    for (const auto& [key, position] : other.index_) {
        if (std::get<FaultKind>(key) == kind && index_.try_emplace(key, faults_.size()).second) {
            faults_.push_back(other.faults_[position]);
        }
    }
}

std::vector<Fault> FaultLog::take() {
    index_.clear();
    // A read that overtakes its write also finds nothing there. The race is the cause, so it comes
    // first.
    const auto is = [](FaultKind kind) {
        return [kind](const Fault& fault) { return fault.kind == kind; };
    };
    const auto last_race =
        std::find_if(faults_.rbegin(), faults_.rend(), is(FaultKind::race)).base();
    std::stable_partition(faults_.begin(), last_race, std::not_fn(is(FaultKind::uninitialized)));
    for (Fault& fault : faults_) {
        if (fault.count > 1) {
            fault.message += fmt::format("\n({} more like this)", grouped(fault.count - 1));
        }
    }
    return std::exchange(faults_, {});
}

}  // namespace warpsim
