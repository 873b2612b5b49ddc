// Every allocation of one simulator, live and lately freed.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "memory/addresses.hpp"
#include "memory/region.hpp"
#include "warpsim/warpsim.hpp"

namespace warpsim {

class DeviceMemory : public Attachments {
public:
    // Offsets into a region have 32 bits.
    static constexpr u64 largest_allocation = (u64{1} << 32) - 4096;

    DeviceMemory() = default;
    DeviceMemory(const DeviceMemory&) = delete;
    DeviceMemory& operator=(const DeviceMemory&) = delete;
    ~DeviceMemory();

    // Null if it does not fit.
    Region* allocate(RegionKind kind, u64 bytes);
    Region& adopt_host_memory(void* pointer, u64 bytes);
    void free(Region& region);

    // The live region that holds `address`.
    Region* find(u64 address);

    // The region, live or freed, that holds `address` or has it in the empty space round it.
    Region* nearest(u64 address);

    [[nodiscard]] std::map<u64, Region>& regions() { return regions_; }
    [[nodiscard]] u64 used(RegionKind kind) const { return used_.at(static_cast<u8>(kind)); }
    [[nodiscard]] u64 available() const;

    u64 capacity = DeviceModel{}.memory_bytes;
    u64 heap_capacity = u64{8} << 20;
    std::optional<LineId> failed_malloc;  // The last one in a kernel that found the heap full.

private:
    void forget(u64 base);

    std::map<u64, Region> regions_;
    std::deque<u64> freed_;
    std::array<u64, 8> used_{};
    u64 next_address_ = address::device_begin;
};

}  // namespace warpsim
