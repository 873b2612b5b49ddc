// The executable that the device is linked into: its addresses and its source lines.
#pragma once

#include <offload/report.hpp>

#include <cstdint>
#include <string>

namespace offload::detail {

/// Whether the address lies in the executable's code, constants or globals.
bool in_program(std::uintptr_t address);

/// Whether the address lies in the calling thread's copy of the executable's thread_local
/// variables.
bool in_thread_local_storage(std::uintptr_t address);

/// The call that returns to this address.
Location location_of_call(const void* return_address);

/// The directive that made libgomp call the device.
Location location_of_directive();

/// The text of the source line, without its indentation; empty if the file cannot be read.
std::string source_text(Location location);

}  // namespace offload::detail
