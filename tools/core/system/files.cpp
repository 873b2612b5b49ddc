#include "system/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <system_error>

#include "system/text.hpp"

namespace course {
namespace {

[[noreturn]] void throw_errno(const std::string& action, const fs::path& path) {
    throw std::system_error(errno, std::generic_category(), action + " " + path.string());
}

}  // namespace

std::string read_file(const fs::path& path) {
    std::ifstream file(path, std::ios::binary);
    file.peek();  // A folder can be opened, but not read.
    if (file.fail()) throw_errno("cannot read", path);
    std::ostringstream content;
    content << file.rdbuf();
    return content.str();
}

std::string why_not_text(const fs::path& path) {
    if (read_file(path).find('\0') == std::string::npos) return "";
    return path.string() + " is not UTF-8 text. If your editor saved it as UTF-16, change that.";
}

void write_file(const fs::path& path, std::string_view content, fs::perms added) {
    fs::create_directories(path.parent_path());
    const fs::path draft = path.string() + ".draft" + std::to_string(getpid());
    std::ofstream file(draft, std::ios::binary);
    file << content;
    file.close();
    if (!file) {
        const int cause = errno;
        unlink(draft.c_str());
        errno = cause;
        throw_errno("cannot write", path);
    }
    if (added != fs::perms::none) fs::permissions(draft, added, fs::perm_options::add);
    fs::rename(draft, path);
}

void require_replaceable(const fs::path& path, const OutputKind& kind) {
    if (!fs::is_regular_file(path) || fs::file_size(path) == 0) return;
    std::string start(OutputKind::signature_within, '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    if (start.find(kind.signature) != std::string::npos) return;
    throw std::runtime_error(shorten_paths(path.string()) + " exists and is not " + kind.name +
                             ", so it was not replaced. Choose another name.");
}

std::vector<fs::path> list_folder(const fs::path& folder) {
    if (!fs::is_directory(folder)) return {};
    std::vector<fs::path> paths(fs::directory_iterator(folder), {});
    std::sort(paths.begin(), paths.end());
    return paths;
}

fs::file_time_type modified(const fs::path& path) {
    std::error_code absent;
    return fs::last_write_time(path, absent);
}

bool is_within(const fs::path& path, const fs::path& folder) {
    return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
           folder.end();
}

std::string shorten_paths(std::string text) {
    const fs::path here = fs::current_path();
    if (here == here.root_path()) return text;
    return replace_all(std::move(text), here.string() + "/", "");
}

ScratchFolder::ScratchFolder() {
    std::string name = fs::absolute(fs::temp_directory_path() / "course-XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) throw_errno("cannot create", name);
    path_ = name;
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

FileLock::FileLock(const fs::path& path)
    : descriptor_(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
    if (descriptor_ < 0) throw_errno("cannot open", path);
    // Some cluster file systems have no locks. Going on without one beats not working there.
    flock(descriptor_, LOCK_EX);
}

FileLock::~FileLock() { close(descriptor_); }

}  // namespace course
