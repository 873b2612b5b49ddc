#include "saves.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

namespace course {
namespace {

constexpr std::chrono::milliseconds rest_after_save{80};
// Some editors move the old file away, or empty it, before they write the new one.
constexpr std::chrono::milliseconds rest_while_absent{1500};

std::string state_of(const std::vector<fs::path>& files) {
    std::string state;
    for (const fs::path& file : files) {
        struct stat facts {};
        state += stat(file.c_str(), &facts) != 0 || facts.st_size == 0
                     ? "absent "
                     : fmt::format("{}:{}:{}.{} ", facts.st_ino, facts.st_size,
                                   facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec);
    }
    return state;
}

}  // namespace

Saves::Saves(const std::vector<Recipe>& exercises) {
    for (const Recipe& exercise : exercises) {
        Watched& entry = watched_[exercise.name];
        for (const std::string& file : exercise.files) {
            entry.files.push_back(exercise.student_folder() / file);
        }
        entry.reported = entry.seen = state_of(entry.files);
    }
}

std::set<std::string> Saves::take() {
    std::set<std::string> saved;
    for (auto& [name, entry] : watched_) {
        const std::string state = state_of(entry.files);
        const bool absent = state.find("absent") != std::string::npos;
        if (state != entry.seen) {
            entry.seen = state;
            entry.since = Clock::now();
        } else if (state != entry.reported &&
                   Clock::now() - entry.since >= (absent ? rest_while_absent : rest_after_save)) {
            entry.reported = state;
            saved.insert(name);
        }
    }
    return saved;
}

bool Saves::is_changing(const std::string& name) const {
    const auto entry = watched_.find(name);
    return entry != watched_.end() && state_of(entry->second.files) != entry->second.reported;
}

}  // namespace course
