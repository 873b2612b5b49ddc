#include "memory/device_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

namespace warpsim {
namespace {

constexpr u64 mebibyte = u64{1} << 20;
constexpr std::size_t freed_regions_kept = 4096;

u64 margin_of(RegionKind kind, u64 bytes) {
    if (kind == RegionKind::registered) return 0;
    if (kind == RegionKind::managed || kind == RegionKind::pinned) return mebibyte;
    return round_up(bytes + mebibyte, mebibyte);
}

u64 mapped_bytes(const Region& region) { return round_up(region.bytes, getpagesize()); }

void* as_pointer(u64 address) { return reinterpret_cast<void*>(address); }

// Maps the same pages twice. The program's view can then be locked while a stream uses them.
bool map_for_host(Region& region) {
    const u64 length = mapped_bytes(region);
    const int file = memfd_create("warpsim", MFD_CLOEXEC);
    if (file < 0) return false;
    void* own = MAP_FAILED;
    void* reserved = MAP_FAILED;
    if (ftruncate(file, static_cast<off_t>(length)) == 0) {
        own = mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    }
    if (own != MAP_FAILED) {
        reserved = mmap(nullptr, length + 2 * mebibyte, PROT_NONE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    }
    const bool mapped = reserved != MAP_FAILED &&
                        mmap(static_cast<u8*>(reserved) + mebibyte, length, PROT_READ | PROT_WRITE,
                             MAP_SHARED | MAP_FIXED, file, 0) != MAP_FAILED;
    close(file);
    if (!mapped && own != MAP_FAILED) munmap(own, length);
    region.base = reinterpret_cast<u64>(reserved) + mebibyte;
    region.data = static_cast<u8*>(own);
    return mapped;
}

bool is_mapped_twice(RegionKind kind) {
    return kind == RegionKind::managed || kind == RegionKind::pinned;
}

}  // namespace

DeviceMemory::~DeviceMemory() {
    while (!regions_.empty()) forget(regions_.begin()->first);
}

u64 DeviceMemory::available() const {
    const u64 taken = used(RegionKind::device) + used(RegionKind::managed);
    return capacity - std::min(taken, capacity);
}

Region* DeviceMemory::allocate(RegionKind kind, u64 bytes) {
    u64 room = largest_allocation;
    if (kind == RegionKind::device || kind == RegionKind::managed) room = available();
    if (kind == RegionKind::heap) room = heap_capacity - std::min(used(kind), heap_capacity);
    if (bytes > std::min(room, largest_allocation)) return nullptr;

    Region region;
    region.kind = kind;
    if (is_mapped_twice(kind)) {
        region.bytes = bytes;
        if (!map_for_host(region)) return nullptr;
    } else {
        const u64 margin = margin_of(kind, bytes);
        if (next_address_ + 3 * margin > address::device_end) return nullptr;
        try {
            region.grow(bytes);
        } catch (const std::bad_alloc&) {
            return nullptr;
        }
        region.base = next_address_ + margin;
        next_address_ += 3 * margin;
    }
    used_.at(static_cast<u8>(kind)) += bytes;
    const u64 base = region.base;
    return &(regions_[base] = std::move(region));
}

Region& DeviceMemory::adopt_host_memory(void* pointer, u64 bytes) {
    Region& region = regions_[reinterpret_cast<u64>(pointer)];
    region.kind = RegionKind::registered;
    region.base = reinterpret_cast<u64>(pointer);
    region.bytes = bytes;
    region.data = static_cast<u8*>(pointer);
    return region;
}

void DeviceMemory::free(Region& region) {
    if (region.kind == RegionKind::registered) {
        forget(region.base);
        return;
    }
    used_.at(static_cast<u8>(region.kind)) -= region.bytes;
    if (is_mapped_twice(region.kind)) {
        munmap(region.data, mapped_bytes(region));
        // The addresses stay reserved, so that a later use of them can be explained.
        (void)mmap(as_pointer(region.base), mapped_bytes(region), PROT_NONE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0);
    }
    region.storage = {};
    region.marks = {};
    region.data = nullptr;
    region.written = nullptr;
    region.drop_attachments();
    freed_.push_back(region.base);
    if (freed_.size() > freed_regions_kept) {
        forget(freed_.front());
        freed_.pop_front();
    }
}

void DeviceMemory::forget(u64 base) {
    const Region& region = regions_.at(base);
    if (is_mapped_twice(region.kind)) {
        if (!region.is_freed()) munmap(region.data, mapped_bytes(region));
        munmap(as_pointer(base - mebibyte), mapped_bytes(region) + 2 * mebibyte);
    }
    regions_.erase(base);
}

Region* DeviceMemory::find(u64 address) {
    const auto above = regions_.upper_bound(address);
    if (above == regions_.begin()) return nullptr;
    Region& region = std::prev(above)->second;
    return address - region.base < region.bytes && !region.is_freed() ? &region : nullptr;
}

Region* DeviceMemory::nearest(u64 address) {
    const auto above = regions_.upper_bound(address);
    if (above != regions_.begin()) {
        Region& below = std::prev(above)->second;
        if (address - below.base < below.bytes + margin_of(below.kind, below.bytes)) return &below;
    }
    if (above != regions_.end()) {
        Region& region = above->second;
        if (region.base - address <= margin_of(region.kind, region.bytes)) return &region;
    }
    return nullptr;
}

}  // namespace warpsim
