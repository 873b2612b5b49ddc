#include "ptx/fatbin.hpp"

#include <cstring>

#include "base/lanes.hpp"

namespace warpsim::ptx {
namespace {

// The wrapper is declared in the toolkit's fatbinary_section.h. The two headers are not published:
// these are their leading fields as nvcc 12 and 13 write them.
struct Wrapper {
    u32 magic;
    u32 version;
    const char* data;
};

struct Header {
    u32 magic;
    u16 version;
    u16 header_bytes;
    u64 payload_bytes;
};

struct Entry {
    u16 kind;
    u16 version;
    u32 header_bytes;
    u64 payload_bytes;
    u32 compressed_bytes;
};

constexpr u32 header_magic = 0xba55ed50;
constexpr u16 kind_ptx = 1;

template <class T>
T read(const void* from) {
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

}  // namespace

std::string_view find_in_fatbin(const void* wrapper) {
    const char* at = read<Wrapper>(wrapper).data;
    const auto header = read<Header>(at);
    if (header.magic != header_magic) return {};
    at += header.header_bytes;
    for (const char* end = at + header.payload_bytes; at < end;) {
        const auto entry = read<Entry>(at);
        at += entry.header_bytes;
        if (entry.kind == kind_ptx && entry.compressed_bytes == 0) {
            return {at, strnlen(at, entry.payload_bytes)};
        }
        at += entry.payload_bytes;
    }
    return {};
}

}  // namespace warpsim::ptx
