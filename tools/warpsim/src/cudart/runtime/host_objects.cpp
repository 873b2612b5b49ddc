#include "runtime/host_objects.hpp"

#include <dlfcn.h>
#include <unistd.h>
#include <unwind.h>

#include <fstream>
#include <string>

#include "debug_info.hpp"
#include "runtime/host_lines.hpp"

namespace warpsim {
namespace {

// In glibc's malloc, the 8 bytes before a block hold the size of its chunk, and three flags. A
// chunk starts 16 bytes before its block.
constexpr u64 chunk_header_bytes = 16;
constexpr u64 chunk_flags = 7;
constexpr u64 chunk_is_mapped = 2;

[[gnu::no_sanitize("address")]] u64 size_field_of(u64 block) {
    return reinterpret_cast<const u64*>(block)[-1];
}

u64 find_heap_begin() {
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line);) {
        if (line.ends_with("[heap]")) return std::stoull(line, nullptr, 16);
    }
    return ~u64{0};
}

// What lies before a pointer may be anybody's data. So a size that would mean a fault is believed
// only if the chain of chunks, followed from the heap's start, arrives at this block.
std::optional<u64> heap_bytes_if_under(u64 block, u64 needed) {
    static const u64 heap_begin = find_heap_begin();
    if (block <= heap_begin || block >= reinterpret_cast<u64>(sbrk(0)) || block % 16 != 0)
        return {};
    const u64 usable = (size_field_of(block) & ~chunk_flags) - 8;
    if (usable >= needed) return {};
    u64 at = heap_begin + chunk_header_bytes;
    while (at < block) {
        const u64 size = size_field_of(at) & ~chunk_flags;
        if (size < 2 * chunk_header_bytes || size > block - at) return {};
        at += size;
    }
    return usable;
}

// A large block has pages of its own, with its header at the start of the first.
std::optional<u64> mapped_bytes_if_under(u64 block, u64 needed) {
    const u64 page = getpagesize();
    if (block % page != chunk_header_bytes) return {};
    const u64 size = size_field_of(block) ^ chunk_is_mapped;
    const bool is_chunk = size != 0 && size % page == 0 && size_field_of(block - 8) == 0;
    if (!is_chunk || size - chunk_header_bytes >= needed) return {};
    return size - chunk_header_bytes;
}

std::optional<u64> static_bytes_if_under(u64 address, u64 needed) {
    Dl_info object;
    if (dladdr(reinterpret_cast<void*>(address), &object) == 0) return {};
    const u64 end = process_debug_info().end_of_variable_at(address);
    if (end <= address || end - address >= needed) return {};
    return end - address;
}

}  // namespace

bool crosses_stack_frame(u64 begin, u64 end) {
    struct Search {
        u64 begin;
        u64 end;
        bool found;
    } search{begin, end, false};
    _Unwind_Backtrace(
        [](_Unwind_Context* context, void* raw) {
            auto& range = *static_cast<Search*>(raw);
            const u64 boundary = _Unwind_GetCFA(context);
            range.found = range.found || (range.begin < boundary && boundary < range.end);
            return _URC_NO_REASON;
        },
        &search);
    return search.found;
}

std::optional<u64> host_bytes_if_under(u64 address, u64 needed) {
    for (const auto search : {heap_bytes_if_under, mapped_bytes_if_under, static_bytes_if_under}) {
        if (const auto bytes = search(address, needed)) return bytes;
    }
    return {};
}

}  // namespace warpsim
