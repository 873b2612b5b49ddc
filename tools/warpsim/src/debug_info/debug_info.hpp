// The source lines of this process's machine code, read by libbacktrace.
#pragma once

#include <backtrace.h>
#include <link.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace warpsim {

inline bool is_system_library(std::string_view path) {
    return path.starts_with("/lib") || path.starts_with("/usr/lib");
}

// libbacktrace reads every loaded library, and has no option to leave one out. Where the C
// library's debugging symbols are installed, they take a tenth of a second, and nobody needs them
// here. So the linker sends libbacktrace's calls that open a file through this function.
extern "C" int __real_backtrace_open(const char*, backtrace_error_callback, void*, int*);
extern "C" [[gnu::used, gnu::visibility("hidden")]] inline int __wrap_backtrace_open(
    const char* path, backtrace_error_callback on_error, void* data, int* is_missing) {
    if (is_missing == nullptr || !is_system_library(path)) {
        return __real_backtrace_open(path, on_error, data, is_missing);
    }
    *is_missing = 1;
    return -1;
}

struct SourceFrame {
    std::string function;  // Each is empty or 0 where the program does not record it.
    std::string file;
    int line = 0;
};

// For one thread at a time. libbacktrace cannot free what it has read, so make one and keep it.
class DebugInfo {
public:
    // One frame for each inlined call, innermost first.
    std::vector<SourceFrame> frames_at(std::uintptr_t address) {
        std::vector<SourceFrame> frames;
        backtrace_pcinfo(state(), address, add_frame, ignore_error, &frames);
        return frames;
    }

    // 0 if the symbol table has no variable there.
    std::uintptr_t end_of_variable_at(std::uintptr_t address) {
        std::uintptr_t end = 0;
        const auto found = [](void* result, std::uintptr_t /*address*/, const char* /*name*/,
                              std::uintptr_t begin, std::uintptr_t size) {
            *static_cast<std::uintptr_t*>(result) = begin + size;
        };
        backtrace_syminfo(state(), address, found, ignore_error, &end);
        return end;
    }

private:
    // A state knows only the libraries that were loaded when it was first used.
    backtrace_state* state() {
        if (const auto loads = library_loads(); loads != loads_) {
            loads_ = loads;
            state_ = backtrace_create_state(nullptr, 0, ignore_error, nullptr);
        }
        return state_;
    }

    static unsigned long long library_loads() {
        unsigned long long loads = 0;
        const auto read = [](dl_phdr_info* object, std::size_t /*size*/, void* result) {
            *static_cast<unsigned long long*>(result) = object->dlpi_adds;
            return 1;
        };
        dl_iterate_phdr(read, &loads);
        return loads;
    }

    // For a file that was compiled by a relative path such as src/a.cu, libbacktrace does not give
    // the compiler's folder. That is usually the working folder, or one that holds the executable.
    static std::string full_path(const std::filesystem::path& file) {
        namespace fs = std::filesystem;
        std::error_code error;
        if (file.is_absolute() || fs::exists(file, error)) return fs::absolute(file, error);
        for (fs::path folder = fs::read_symlink("/proc/self/exe", error);
             folder.has_relative_path();) {
            folder = folder.parent_path();
            if (fs::exists(folder / file, error)) return folder / file;
        }
        return file;
    }

    static int add_frame(void* frames, std::uintptr_t /*address*/, const char* file, int line,
                         const char* function) {
        static_cast<std::vector<SourceFrame>*>(frames)->push_back(
            {function != nullptr ? function : "", file != nullptr ? full_path(file) : "", line});
        return 0;
    }

    // Code with no line table gives no lines, and its messages leave them out.
    static void ignore_error(void* /*data*/, const char* /*message*/, int /*number*/) {}

    backtrace_state* state_ = nullptr;
    unsigned long long loads_ = 0;
};

}  // namespace warpsim
