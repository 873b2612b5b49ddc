// The runtime API: allocating and freeing, and what a pointer points at.
#include <fmt/format.h>

#include "runtime/runtime.hpp"

using namespace warpsim;

namespace {

constexpr std::size_t pitch_alignment = 512;

Region& new_region(Runtime& state, RegionKind kind, void** pointer, std::size_t bytes) {
    Region* region = state.memory.allocate(kind, bytes);
    require(region != nullptr, cudaErrorMemoryAllocation);
    region->allocated_at = host_stack();
    ++state.report.allocations;
    *pointer = reinterpret_cast<void*>(region->base);
    if (region->host_can_reach()) install_signal_handlers();
    return *region;
}

cudaError_t allocate(RegionKind kind, void** pointer, std::size_t bytes) {
    if (bytes == 0) return query([&](Runtime&) { result(pointer) = nullptr; });
    return api([&](Runtime& state) {
        result(pointer) = nullptr;
        state.timeline.refuse_unsafe_call();
        new_region(state, kind, pointer, bytes);
    });
}

// The allocation that starts at `pointer`, if `call` is the one to free it with.
Region& region_to_free(Runtime& state, void* pointer, std::string_view call) {
    const auto address = reinterpret_cast<u64>(pointer);
    Region* region = state.memory.nearest(address);
    const auto refuse = [&](const std::string& headline, const std::string& advice) {
        std::vector<Note> notes;
        if (region != nullptr)
            notes = {region->allocation_note(), {region->freed_at.location(), "freed here"}};
        state.host_fault(FaultKind::invalid_pointer, headline, advice, notes);
        throw ApiError{cudaErrorInvalidValue};
    };
    if (region == nullptr || region->allocated_at.empty()) {
        refuse(
            fmt::format("{} of a pointer that CUDA did not allocate", call),
            "Memory from new or malloc goes back with delete or free. Was the pointer ever set?");
    }
    if (region->is_freed()) {
        refuse(fmt::format("double free of {}", region->label(state.sources)),
               "Two pointers name this buffer, perhaps after a swap or the copy of an object that "
               "owns it. Free it once.");
    }
    if (address != region->base) {
        refuse(fmt::format("{} of a pointer into the middle of {}", call,
                           region->label(state.sources)),
               "Pass the very pointer that the allocation gave.");
    }
    if ((region->kind == RegionKind::pinned) != (call == "cudaFreeHost")) {
        refuse(fmt::format("{} cannot free {}", call, region->label(state.sources)),
               "cudaFreeHost goes with cudaMallocHost and cudaHostAlloc; cudaFree with cudaMalloc "
               "and cudaMallocManaged.");
    }
    return *region;
}

void release(Runtime& state, Region& region) {
    region.freed_at = host_stack();
    state.memory.free(region);
    ++state.report.frees;
}

// Frees even after a kernel has failed, so that the failure is not followed by leaks.
cudaError_t wait_and_free(void* pointer, const char* call) {
    const cudaError_t waited = api([&](Runtime& state) {
        if (pointer == nullptr) return;
        Region* region = state.memory.find(reinterpret_cast<u64>(pointer));
        if (region != nullptr) region->leak_reported = true;  // Even if this call is refused.
        state.timeline.refuse_unsafe_call();
        if (region != nullptr && region->is_stream_ordered) {
            state.timeline.hazards.check_free(*region, state.timeline.host(), host_stack());
        } else {
            state.timeline.synchronize_device(nullptr);
        }
    });
    if (pointer == nullptr || waited == cudaErrorStreamCaptureUnsupported) return waited;
    const cudaError_t freed =
        query([&](Runtime& state) { release(state, region_to_free(state, pointer, call)); });
    return waited != cudaSuccess ? waited : freed;
}

void claim_in_stream(Runtime& state, const Region& region, Stream& stream, const char* call) {
    state.timeline.submit(stream, {OperationKind::memset, call,
                                   [&](Footprint& footprint) { footprint = {whole_of(region)}; }});
}

Region& require_managed(Runtime& state, const void* pointer, std::size_t bytes) {
    const auto address = reinterpret_cast<u64>(pointer);
    Region* region = state.memory.find(address);
    require(region != nullptr && region->kind == RegionKind::managed &&
            bytes <= region->base + region->bytes - address);
    return *region;
}

cudaError_t prefetch(const void* pointer, std::size_t bytes, bool to_host, int device,
                     cudaStream_t stream) {
    return api([&](Runtime& state) {
        Region& region = require_managed(state, pointer, bytes);
        require(to_host || device == 0, cudaErrorInvalidDevice);
        region.is_on_device = !to_host;
        const auto kind =
            to_host ? OperationKind::prefetch_to_host : OperationKind::prefetch_to_device;
        const BufferUse use{.name = region.name,
                            .offset = reinterpret_cast<u64>(pointer) - region.base,
                            .bytes = bytes};
        state.timeline.submit(
            state.timeline.stream(stream),
            {.kind = kind, .name = "cudaMemPrefetchAsync", .bytes = bytes, .buffers = {use}});
    });
}

}  // namespace

cudaError_t cudaMalloc(void** devPtr, size_t size) {
    return allocate(RegionKind::device, devPtr, size);
}
cudaError_t cudaMallocManaged(void** devPtr, size_t size, unsigned /*flags*/) {
    return allocate(RegionKind::managed, devPtr, size);
}
cudaError_t cudaMallocHost(void** ptr, size_t size) {
    return allocate(RegionKind::pinned, ptr, size);
}
cudaError_t cudaHostAlloc(void** pHost, size_t size, unsigned /*flags*/) {
    return cudaMallocHost(pHost, size);
}
cudaError_t cudaFree(void* devPtr) { return wait_and_free(devPtr, "cudaFree"); }
cudaError_t cudaFreeHost(void* ptr) { return wait_and_free(ptr, "cudaFreeHost"); }

cudaError_t cudaMallocPitch(void** devPtr, size_t* pitch, size_t width, size_t height) {
    return api([&](Runtime& state) {
        require(
            width <= DeviceMemory::largest_allocation && height <= DeviceMemory::largest_allocation,
            cudaErrorMemoryAllocation);
        result(pitch) = round_up(width, pitch_alignment);
        result(devPtr) = nullptr;
        if (width == 0 || height == 0) return;
        state.timeline.refuse_unsafe_call();
        new_region(state, RegionKind::device, devPtr, *pitch * height).rows = {width, *pitch};
    });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pitchedDevPtr, cudaExtent extent) {
    *pitchedDevPtr = {nullptr, 0, extent.width, extent.height};
    return cudaMallocPitch(&pitchedDevPtr->ptr, &pitchedDevPtr->pitch, extent.width,
                           extent.height * extent.depth);
}

cudaError_t cudaMallocAsync(void** devPtr, size_t size, cudaStream_t hStream) {
    return api([&](Runtime& state) {
        Stream& stream = state.timeline.stream(hStream);
        if (stream.capture.graph) stop_unsupported(state, "call `cudaMallocAsync` in a capture");
        result(devPtr) = nullptr;
        if (size == 0) return;
        Region& region = new_region(state, RegionKind::device, devPtr, size);
        region.is_stream_ordered = true;
        claim_in_stream(state, region, stream, "cudaMallocAsync");
    });
}

cudaError_t cudaFreeAsync(void* devPtr, cudaStream_t hStream) {
    return api([&](Runtime& state) {
        if (devPtr == nullptr) return;
        Stream& stream = state.timeline.stream(hStream);
        if (stream.capture.graph) stop_unsupported(state, "call `cudaFreeAsync` in a capture");
        Region& region = region_to_free(state, devPtr, "cudaFreeAsync");
        claim_in_stream(state, region, stream, "cudaFreeAsync");
        release(state, region);
    });
}

cudaError_t cudaHostRegister(void* ptr, size_t size, unsigned /*flags*/) {
    return api([&](Runtime& state) {
        const auto address = reinterpret_cast<u64>(ptr);
        require(ptr != nullptr && size > 0 && size <= DeviceMemory::largest_allocation &&
                !address::is_device(address));
        const auto next = state.memory.regions().lower_bound(address);
        require(state.memory.find(address) == nullptr &&
                    (next == state.memory.regions().end() || next->first >= address + size),
                cudaErrorHostMemoryAlreadyRegistered);
        state.memory.adopt_host_memory(ptr, size);
    });
}

cudaError_t cudaHostUnregister(void* ptr) {
    return api([&](Runtime& state) {
        Region* region = state.memory.find(reinterpret_cast<u64>(ptr));
        require(region != nullptr && region->kind == RegionKind::registered,
                cudaErrorHostMemoryNotRegistered);
        state.timeline.refuse_unsafe_call();
        state.timeline.synchronize_device(nullptr);
        state.memory.free(*region);
    });
}

cudaError_t cudaHostGetDevicePointer(void** pDevice, void* pHost, unsigned /*flags*/) {
    return api([&](Runtime& state) {
        const Region* region = state.memory.find(reinterpret_cast<u64>(pHost));
        require(region != nullptr && region->host_can_reach());
        result(pDevice) = pHost;
    });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* ptr) {
    return api([&](Runtime& state) {
        const Region* region = state.memory.find(reinterpret_cast<u64>(ptr));
        result(attributes) = {};
        attributes->device = region != nullptr ? 0 : cudaInvalidDeviceId;
        if (region == nullptr) return;
        attributes->type = region->host_can_reach() ? cudaMemoryTypeHost : cudaMemoryTypeDevice;
        if (region->kind == RegionKind::managed) attributes->type = cudaMemoryTypeManaged;
        attributes->devicePointer = const_cast<void*>(ptr);
        attributes->hostPointer = region->host_can_reach() ? attributes->devicePointer : nullptr;
    });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
    return api([&](Runtime& state) {
        if (free != nullptr) *free = state.memory.available();
        if (total != nullptr) *total = state.memory.capacity;
    });
}

cudaError_t cudaGetSymbolAddress(void** devPtr, const void* symbol) {
    return api([&](Runtime& state) {
        result(devPtr) = reinterpret_cast<void*>(state.registry.variable(symbol).base);
    });
}

cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) {
    return api([&](Runtime& state) { result(size) = state.registry.variable(symbol).bytes; });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t /*stream*/, void* devPtr, size_t length,
                                     unsigned /*flags*/) {
    return api([&](Runtime& state) { require_managed(state, devPtr, length); });
}

#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void* devPtr, size_t count, cudaMemLocation location,
                                 unsigned /*flags*/, cudaStream_t stream) {
    return prefetch(devPtr, count, location.type != cudaMemLocationTypeDevice, location.id, stream);
}

cudaError_t cudaMemAdvise(const void* devPtr, size_t count, cudaMemoryAdvise /*advice*/,
                          cudaMemLocation /*location*/) {
    return api([&](Runtime& state) { require_managed(state, devPtr, count); });
}
#else
cudaError_t cudaMemPrefetchAsync(const void* devPtr, size_t count, int dstDevice,
                                 cudaStream_t stream) {
    return prefetch(devPtr, count, dstDevice == cudaCpuDeviceId, dstDevice, stream);
}

cudaError_t cudaMemAdvise(const void* devPtr, size_t count, cudaMemoryAdvise /*advice*/,
                          int /*device*/) {
    return api([&](Runtime& state) { require_managed(state, devPtr, count); });
}
#endif
