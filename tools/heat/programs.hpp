// The programs of the back ends: which there are, and building one.
#pragma once

#include <string>
#include <vector>

#include "workspace/workspace.hpp"

namespace heat {

using Entry = course::HeatBackend;

class Programs {
public:
    // With `mine`, or in an edition with no solutions, the solvers are the student's.
    explicit Programs(bool mine);

    [[nodiscard]] bool mine() const { return mine_; }
    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }  // Fastest first.
    [[nodiscard]] std::string path_of(const Entry& entry) const;

    // Empty if the machine and the build have all that `entry` needs.
    [[nodiscard]] std::string why_absent(const Entry& entry) const;

    // Builds it for this machine. Returns the compiler's complaint, or nothing.
    std::string build(const Entry& entry);

    // Builds it for any GPU, as an installed program in `folder`. Throws if that fails.
    void build_into(const Entry& entry, const course::fs::path& folder) const;

private:
    // An installation has some back ends ready built, and cannot build others.
    [[nodiscard]] bool is_installed() const { return workspace_.catalog().root.empty(); }

    [[nodiscard]] std::string compile(const Entry& entry, const std::string& architecture,
                                      const course::fs::path& program) const;

    course::Workspace workspace_;
    bool mine_;
    std::vector<Entry> entries_;
};

}  // namespace heat
