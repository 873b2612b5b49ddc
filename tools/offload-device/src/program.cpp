#include "program.hpp"

#include <execinfo.h>
#include <link.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <span>

#include "debug_info.hpp"

namespace offload::detail {
namespace {

struct Image {
    std::uintptr_t base = 0;
    std::uintptr_t begin = UINTPTR_MAX;
    std::uintptr_t end = 0;
};

const Image& executable() {
    static const Image image = [] {
        Image found;
        const auto visit = [](dl_phdr_info* object, std::size_t /*size*/, void* data) {
            Image& result = *static_cast<Image*>(data);
            result.base = object->dlpi_addr;
            for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
                if (segment.p_type == PT_LOAD) {
                    result.begin = std::min(result.begin, result.base + segment.p_vaddr);
                    result.end =
                        std::max(result.end, result.base + segment.p_vaddr + segment.p_memsz);
                }
            }
            return 1;  // The executable is the first object.
        };
        dl_iterate_phdr(visit, &found);
        return found;
    }();
    return image;
}

}  // namespace

bool in_program(std::uintptr_t address) {
    return address >= executable().begin && address < executable().end;
}

bool in_thread_local_storage(std::uintptr_t address) {
    thread_local const Image storage = [] {
        Image found;
        const auto visit = [](dl_phdr_info* object, std::size_t /*size*/, void* data) {
            Image& result = *static_cast<Image*>(data);
            for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
                if (segment.p_type == PT_TLS) {
                    result.begin = reinterpret_cast<std::uintptr_t>(object->dlpi_tls_data);
                    result.end = result.begin + segment.p_memsz;
                }
            }
            return 1;
        };
        dl_iterate_phdr(visit, &found);
        return found;
    }();
    return address >= storage.begin && address < storage.end;
}

Location location_of_call(const void* return_address) {
    const auto address = reinterpret_cast<std::uintptr_t>(return_address) - 1;
    return {in_program(address) ? static_cast<std::uint32_t>(address - executable().base) : 0};
}

Location location_of_directive() {
    std::array<void*, 24> frames{};
    const int count = backtrace(frames.data(), static_cast<int>(frames.size()));
    for (const void* frame : std::span(frames.data(), static_cast<std::size_t>(count))) {
        if (const Location location = location_of_call(frame); location.offset != 0) {
            return location;
        }
    }
    return {};
}

std::string source_text(Location location) {
    const SourceLine source = source_line(location);
    std::ifstream file(source.file);
    std::string text;
    for (int line = 0; line < source.line; ++line) {
        if (!std::getline(file, text)) {
            return {};
        }
    }
    text.erase(text.find_last_not_of(" \t\r") + 1);
    return text.erase(0, text.find_first_not_of(" \t"));
}

}  // namespace offload::detail

namespace offload {

SourceLine source_line(Location location) {
    static std::mutex mutex;
    static warpsim::DebugInfo debug_info;
    const std::scoped_lock lock(mutex);
    for (const auto& frame : debug_info.frames_at(detail::executable().base + location.offset)) {
        // The standard library's inlined calls are of no help.
        if (frame.line > 0 && frame.file.find("/include/c++/") == std::string::npos) {
            return {frame.file, frame.line};
        }
    }
    return {};
}

std::string to_string(Location location) {
    const SourceLine source = source_line(location);
    if (source.file.empty()) {
        return "(unknown line)";
    }
    return fmt::format("{}:{}", std::filesystem::path(source.file).filename().string(),
                       source.line);
}

}  // namespace offload
