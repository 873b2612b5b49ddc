// Collects faults, folds their repeats, and lays each message out like a compiler's error.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "report/source.hpp"
#include "warpsim/report.hpp"

namespace warpsim {

struct Note {
    Location location;
    std::string action;  // "thread (3,0) reads"
};

struct Diagnosis {
    std::string headline;
    std::vector<Note> notes;
    std::string advice;
};

class FaultLog {
public:
    explicit FaultLog(Sources& sources) : sources_(sources) {}

    // Faults with equal keys are repeats. The numbers are whatever tells causes apart: lines,
    // mostly.
    using Key = std::tuple<FaultKind, u64, u64>;

    // `diagnose` is called for the first of a key alone, so a repeat costs little.
    template <class Diagnose>
    void add(const Key& key, Diagnose diagnose, u64 count = 1) {
        const auto known = index_.find(key);
        if (known == index_.end()) {
            insert(key, diagnose(), count);
        } else {
            faults_[known->second].count += count;
        }
    }

    [[nodiscard]] u64 total(FaultKind kind) const;

    // Adopts those faults of `other` that are of this kind, unless they are known already.
    void adopt(const FaultLog& other, FaultKind kind);

    std::vector<Fault> take();

private:
    void insert(const Key& key, const Diagnosis& diagnosis, u64 count);

    Sources& sources_;
    std::vector<Fault> faults_;
    std::map<Key, std::size_t> index_;
};

}  // namespace warpsim
