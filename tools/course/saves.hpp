// Notices when the student saves a file. It looks at paths and does not subscribe to events, so it
// works alike for editors that save by rename, on network folders, and in a container's mounts.
#pragma once

#include <chrono>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "workspace/recipe.hpp"

namespace course {

class Saves {
public:
    explicit Saves(const std::vector<Recipe>& exercises);

    // The exercises whose files have changed since they were last returned, and are now at rest.
    std::set<std::string> take();

    // Whether the exercise's files have changed, at rest or not.
    [[nodiscard]] bool is_changing(const std::string& name) const;

private:
    using Clock = std::chrono::steady_clock;

    struct Watched {
        std::vector<fs::path> files;
        std::string reported;  // The state of the files when they were last returned.
        std::string seen;
        Clock::time_point since;
    };

    std::map<std::string, Watched> watched_;
};

}  // namespace course
