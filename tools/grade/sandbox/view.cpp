#include "sandbox/view.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "build/builder.hpp"
#include "sandbox/bubblewrap.hpp"
#include "system/text.hpp"

namespace course::grade {
namespace {

bool exists_quietly(const fs::path& path) {
    std::error_code unreadable;
    return fs::exists(path, unreadable);
}

bool is_shared_library(const fs::path& file) {
    return file.extension() == ".so" || file.filename().string().find(".so.") != std::string::npos;
}

fs::path tidy(const fs::path& path) {
    const fs::path normal = path.lexically_normal();
    return normal.has_filename() ? normal : normal.parent_path();
}

class ViewBuilder {
public:
    explicit ViewBuilder(const Catalog& course) : course_(course) {
        for (const fs::path& path : system_paths()) shown_[path] = true;
        show(course.root / ".toolchains");
        for (const Recipe& exercise : course.exercises) {
            for (const std::string& file : exercise.files) answer_names_.insert(file);
        }
    }

    void show(const fs::path& path) {
        if (!exists_quietly(path) || path == path.root_path()) return;
        shown_.try_emplace(path, true);
        shown_.try_emplace(fs::canonical(path), true);
    }

    void hide(const fs::path& path) {
        if (exists_quietly(path) && fs::is_directory(path)) shown_[fs::canonical(path)] = false;
    }

    void add_inputs(const Arguments& inputs) {
        for (const std::string& input : inputs) {
            const fs::path path = tidy(input);
            if (!path.is_absolute() || !exists_quietly(path)) continue;
            if (!course_.owns(path)) {
                add_toolchain(path);
                add_toolchain(fs::canonical(path));
            } else if (!fs::is_directory(path)) {
                add_file(path);
            } else {
                // The instructor's own answers, and an editor's copies of them, lie beside these.
                for (const fs::path& header : headers_in(path)) {
                    if (!answer_names_.contains(header.filename())) add_file(header);
                }
            }
        }
    }

    // An installed copy of the course has programs that were built from the solutions.
    void hide_installed_copies() {
        std::vector<fs::path> prefixes = {"/usr/local"};
        for (const auto& entry : shown_) prefixes.push_back(entry.first);
        for (const fs::path& prefix : prefixes) hide(prefix / "libexec/thinking-in-warps");
    }

    // A path needs a mount only where it differs from the folder around it.
    [[nodiscard]] View finish() const {
        View view{.course_files = {files_.begin(), files_.end()}};
        Arguments read_only;
        for (const auto& [path, shown] : shown_) {
            if (shown == is_shown(path.parent_path())) continue;
            if (shown && path.parent_path() == path.root_path() && fs::is_symlink(path) &&
                fs::exists(path) && is_shown(fs::canonical(path))) {
                // PoCL finds its headers as /lib/ARCH/../../share, so /lib must stay a link.
                view.mounts.insert(view.mounts.end(), {"--symlink", fs::canonical(path), path});
            } else if (shown) {
                view.mounts.insert(view.mounts.end(), {"--ro-bind-try", path, path});
            } else {
                view.mounts.insert(view.mounts.end(), {"--tmpfs", path});
                read_only.insert(read_only.end(), {"--remount-ro", path});
            }
        }
        view.mounts.insert(view.mounts.end(), read_only.begin(), read_only.end());
        return view;
    }

private:
    void add_file(const fs::path& file) {
        show(file);
        files_.insert(file);
        show(file.string() + ".gch");
        if (!is_shared_library(file)) return;
        // Its other names, and the plug-ins that it loads.
        for (const fs::path& sibling : list_folder(file.parent_path())) {
            if (!is_shared_library(sibling) || !exists_quietly(sibling)) continue;
            show(sibling);
            files_.insert(sibling);
        }
    }

    [[nodiscard]] bool is_shown(fs::path path) const {
        for (; path != path.root_path(); path = path.parent_path()) {
            if (const auto found = shown_.find(path); found != shown_.end()) return found->second;
        }
        return false;
    }

    // A program in PREFIX/bin needs the rest of PREFIX, but a home folder is never shown whole.
    void add_toolchain(const fs::path& path) {
        const fs::path folder = path.parent_path();
        const fs::path prefix = folder.parent_path();
        const bool installed = folder.filename() == "bin" || folder.filename() == "lib" ||
                               folder.filename() == "lib64";
        const fs::path home = environment_variable("HOME", "/");
        const bool personal = is_within(home, prefix) || prefix == home / ".local";
        show(installed && !personal ? prefix : path);
    }

    const Catalog& course_;
    std::set<std::string> answer_names_;
    std::map<fs::path, bool> shown_;  // A folder comes before what is in it.
    std::set<fs::path> files_;
};

}  // namespace

View view_for(const Catalog& course, const Recipe& recipe, const std::vector<fs::path>& exposed,
              const std::vector<fs::path>& hidden) {
    ViewBuilder builder(course);
    builder.add_inputs({job_program(course), course.recipe_file(recipe.name),
                        recipe.student_folder().parent_path()});
    builder.add_inputs(split(environment_variable("LD_LIBRARY_PATH"), ':'));
    for (const Run& run : recipe.runs) {
        for (const Arguments& inputs : {run.compile_inputs, run.link_inputs, run.run_inputs}) {
            builder.add_inputs(inputs);
        }
    }
    for (const fs::path& path : exposed) builder.show(tidy(fs::absolute(path)));
    for (const fs::path& path : hidden) builder.hide(path);
    builder.hide(course.root);
    builder.hide(course.build);
    builder.hide_installed_copies();
    return builder.finish();
}

}  // namespace course::grade
