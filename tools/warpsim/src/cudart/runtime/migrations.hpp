// Counts the managed pages that the host touches after the device has written them. A GPU would
// move each of those pages to the host.
#pragma once

#include <set>
#include <vector>

#include "memory/device_memory.hpp"
#include "observers/footprint.hpp"

namespace warpsim {

class Migrations {
public:
    explicit Migrations(DeviceMemory& memory) : memory_(memory) {}

    void set_counting(bool counts);

    void note_device_writes(const Footprint& footprint);
    void note_host_access(Span bytes);

    // The pages that the device wrote last, in live regions. They must be locked.
    [[nodiscard]] std::vector<Span> pages_on_device() const;

    // The bytes of the pages that have moved since the last call.
    u64 take_bytes_moved();

private:
    DeviceMemory& memory_;
    bool counts_ = false;
    std::set<u64> pages_;
    u64 bytes_moved_ = 0;
};

}  // namespace warpsim
