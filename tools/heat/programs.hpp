// The programs of the back ends: which there are, and building one.
#pragma once

#include <string>
#include <vector>

#include "workspace/workspace.hpp"

namespace heat {

using Entry = course::HeatBackend;

class Programs {
public:
    // With `mine`, or in an edition with no solutions, the solvers are the student's. A `depth`
    // other than 0 replaces the constant of that name, in a copy of the solver.
    Programs(bool mine, int depth);

    [[nodiscard]] bool mine() const { return mine_; }
    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }  // Fastest first.
    [[nodiscard]] std::string path_of(const Entry& entry) const;

    [[nodiscard]] const char* description() const {
        return mine_ ? "your files in chapters/08-stencil" : "the course's solutions";
    }

    // The back end's name and its fault, and how a student can learn more.
    [[nodiscard]] std::string complaint(const Entry& entry, const std::string& fault) const;

    // Empty if the machine and the build have all that `entry` needs.
    [[nodiscard]] std::string why_absent(const Entry& entry) const;

    // Builds it for this machine. Returns the compiler's complaint, or nothing.
    std::string build(const Entry& entry);

    // Tries it on a small problem, where a crash or a hang does no harm. Returns what is wrong.
    [[nodiscard]] std::string try_out(const Entry& entry, const std::string& device) const;

    void build_estimator();

    // Builds it for any GPU, as an installed program in `folder`. Throws if that fails.
    void build_into(const Entry& entry, const course::fs::path& folder) const;

private:
    // An installation has some back ends ready built, and cannot build others.
    [[nodiscard]] bool is_installed() const { return workspace_.catalog().root.empty(); }

    [[nodiscard]] std::string compile(const Entry& entry, const std::string& architecture,
                                      const course::fs::path& program) const;

    course::Workspace workspace_;
    bool mine_;
    int depth_;
    std::vector<Entry> entries_;
};

// For the program of a back end that ended in time, but with no result.
std::string why_it_failed(const course::Exit& exit);

}  // namespace heat
