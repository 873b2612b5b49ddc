// Whole files and scratch folders. Failures throw, and name the path.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace course {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path);

// Compilers answer a UTF-16 file with pages of nonsense, so say it first. Empty for plain text.
std::string why_not_text(const fs::path& path);

// A reader, or the next run after a kill, sees the old content or the new, never a part.
// The file gets the usual permissions, and those `added`.
void write_file(const fs::path& path, std::string_view content, fs::perms added = fs::perms::none);

// A sort of file that an option writes.
struct OutputKind {
    static constexpr std::size_t signature_within = 256;

    const char* name;            // As in "a report of warpsim".
    std::string_view signature;  // Such a file has this text in its first bytes.
};

// Throws if writing to `path` would destroy anything but an earlier output of this kind.
void require_replaceable(const fs::path& path, const OutputKind& kind);

// In order of name. Empty if there is no such folder.
std::vector<fs::path> list_folder(const fs::path& folder);

// The earliest possible time if there is no such file.
fs::file_time_type modified(const fs::path& path);

// Whether `path` is `folder` or lies in it, going by their names alone.
bool is_within(const fs::path& path, const fs::path& folder);

// `text`, with paths under the working directory made relative to it.
std::string shorten_paths(std::string text);

// A new empty folder, removed with all that is in it on destruction.
class ScratchFolder {
public:
    ScratchFolder();
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    [[nodiscard]] const fs::path& path() const { return path_; }

private:
    fs::path path_;
};

// Waits for an exclusive flock(2) on `path`, and holds it until destruction.
class FileLock {
public:
    explicit FileLock(const fs::path& path);
    ~FileLock();
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;

private:
    int descriptor_;
};

}  // namespace course
