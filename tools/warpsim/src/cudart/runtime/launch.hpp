// From a launch call to a checked run of the kernel.
#pragma once

#include "runtime/runtime.hpp"

namespace warpsim {

struct LaunchCall {
    const void* function = nullptr;
    dim3 grid;
    dim3 block;
    void** arguments = nullptr;
    std::size_t shared_bytes = 0;
    cudaStream_t stream = nullptr;
    bool is_cooperative = false;
};

void launch(Runtime& state, const LaunchCall& call);

// Reports `invalid-launch` and throws ApiError if a GPU would refuse the call.
void check_launch(Runtime& state, const KernelEntry& entry, const LaunchCall& call);

u64 most_threads_per_block(const KernelEntry& entry);
u64 most_dynamic_shared_bytes(const KernelEntry& entry);
u32 blocks_per_multiprocessor(const KernelEntry& entry, u64 threads, u64 dynamic_shared_bytes);

}  // namespace warpsim
