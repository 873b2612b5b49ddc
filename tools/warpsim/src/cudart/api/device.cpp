// The runtime API: the one device, its attributes and its limits.
#include <algorithm>

#include "runtime/limits.hpp"
#include "runtime/runtime.hpp"

using namespace warpsim;

namespace {

constexpr int l2_bytes = 4 << 20;
constexpr int largest_pitch = 2147483647;
constexpr int texture_alignment = 512;
constexpr int copy_engines = 3;
constexpr int single_to_double_ratio = 2;

void require_device(int device) { require(device == 0, cudaErrorInvalidDevice); }

// A feature that is not listed is absent.
int attribute(const DeviceModel& model, cudaDeviceAttr which) {
    switch (which) {
    case cudaDevAttrMaxThreadsPerBlock: return limits::threads_per_block;
    case cudaDevAttrMaxBlockDimX:
    case cudaDevAttrMaxBlockDimY:
    case cudaDevAttrMaxBlockDimZ: return limits::block_extent.at(which - cudaDevAttrMaxBlockDimX);
    case cudaDevAttrMaxGridDimX:
    case cudaDevAttrMaxGridDimY:
    case cudaDevAttrMaxGridDimZ: return limits::grid_extent.at(which - cudaDevAttrMaxGridDimX);
    case cudaDevAttrMaxSharedMemoryPerBlock: return limits::shared_per_block;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return limits::shared_per_block_opt_in;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return limits::shared_per_sm;
    case cudaDevAttrReservedSharedMemoryPerBlock: return limits::shared_reserved_per_block;
    case cudaDevAttrTotalConstantMemory: return limits::constant_bytes;
    case cudaDevAttrWarpSize: return warp_size;
    case cudaDevAttrMaxPitch: return largest_pitch;
    case cudaDevAttrTextureAlignment: return texture_alignment;
    case cudaDevAttrMaxRegistersPerBlock:
    case cudaDevAttrMaxRegistersPerMultiprocessor: return limits::registers_per_sm;
    case cudaDevAttrMaxThreadsPerMultiProcessor: return limits::threads_per_sm;
    case cudaDevAttrMaxBlocksPerMultiprocessor: return limits::blocks_per_sm;
    case cudaDevAttrClockRate: return model.clock_khz;
    case cudaDevAttrMemoryClockRate: return model.memory_clock_khz;
    case cudaDevAttrGlobalMemoryBusWidth: return model.memory_bus_bits;
    case cudaDevAttrMultiProcessorCount: return model.multiprocessors;
    case cudaDevAttrComputeCapabilityMajor: return model.major;
    case cudaDevAttrComputeCapabilityMinor: return model.minor;
    case cudaDevAttrL2CacheSize: return l2_bytes;
    case cudaDevAttrAsyncEngineCount: return copy_engines;
    case cudaDevAttrSingleToDoublePrecisionPerfRatio: return single_to_double_ratio;
    case cudaDevAttrGpuOverlap:
    case cudaDevAttrCanMapHostMemory:
    case cudaDevAttrConcurrentKernels:
    case cudaDevAttrUnifiedAddressing:
    case cudaDevAttrStreamPrioritiesSupported:
    case cudaDevAttrGlobalL1CacheSupported:
    case cudaDevAttrLocalL1CacheSupported:
    case cudaDevAttrManagedMemory:
    case cudaDevAttrConcurrentManagedAccess:
    case cudaDevAttrComputePreemptionSupported:
    case cudaDevAttrCanUseHostPointerForRegisteredMem:
    case cudaDevAttrHostRegisterSupported:
    case cudaDevAttrMemoryPoolsSupported:
    case cudaDevAttrCooperativeLaunch: return 1;
    default: return 0;
    }
}

cudaDeviceProp properties_of(const DeviceModel& model) {
    cudaDeviceProp all{};
    model.name.copy(all.name, sizeof all.name - 1);
    all.totalGlobalMem = model.memory_bytes;
    all.sharedMemPerBlock = limits::shared_per_block;
    all.sharedMemPerBlockOptin = limits::shared_per_block_opt_in;
    all.sharedMemPerMultiprocessor = limits::shared_per_sm;
    all.reservedSharedMemPerBlock = limits::shared_reserved_per_block;
    all.regsPerBlock = all.regsPerMultiprocessor = limits::registers_per_sm;
    all.warpSize = warp_size;
    all.memPitch = largest_pitch;
    all.textureAlignment = texture_alignment;
    all.maxThreadsPerBlock = limits::threads_per_block;
    all.maxThreadsPerMultiProcessor = limits::threads_per_sm;
    all.maxBlocksPerMultiProcessor = limits::blocks_per_sm;
    std::copy_n(limits::block_extent.begin(), 3, all.maxThreadsDim);
    std::copy_n(limits::grid_extent.begin(), 3, all.maxGridSize);
    all.totalConstMem = limits::constant_bytes;
    all.major = model.major;
    all.minor = model.minor;
    all.multiProcessorCount = model.multiprocessors;
    all.memoryBusWidth = model.memory_bus_bits;
    all.l2CacheSize = l2_bytes;
    all.asyncEngineCount = copy_engines;
    all.canMapHostMemory = all.concurrentKernels = all.unifiedAddressing =
        all.streamPrioritiesSupported = 1;
    all.globalL1CacheSupported = all.localL1CacheSupported = all.managedMemory =
        all.concurrentManagedAccess = 1;
    all.computePreemptionSupported = all.canUseHostPointerForRegisteredMem = all.cooperativeLaunch =
        1;
    all.hostRegisterSupported = all.memoryPoolsSupported = 1;
#if CUDART_VERSION < 13000
    all.clockRate = model.clock_khz;
    all.memoryClockRate = model.memory_clock_khz;
    all.deviceOverlap = 1;
    all.singleToDoublePrecisionPerfRatio = single_to_double_ratio;
#endif
    return all;
}

template <class T>
cudaError_t answer(T* place, T value) {
    return query([&](Runtime&) { result(place) = value; });
}

cudaError_t no_effect() {
    return api([](Runtime&) {});
}

}  // namespace

cudaError_t cudaGetDeviceCount(int* count) { return answer(count, 1); }
cudaError_t cudaGetDevice(int* device) { return answer(device, 0); }
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* /*prop*/) {
    return answer(device, 0);
}
cudaError_t cudaDriverGetVersion(int* driverVersion) {
    return answer(driverVersion, CUDART_VERSION);
}
cudaError_t cudaRuntimeGetVersion(int* runtimeVersion) {
    return answer(runtimeVersion, CUDART_VERSION);
}
cudaError_t cudaGetDeviceFlags(unsigned* flags) {
    return answer<unsigned>(flags, cudaDeviceMapHost);
}
cudaError_t cudaDeviceCanAccessPeer(int* canAccessPeer, int /*device*/, int /*peerDevice*/) {
    return answer(canAccessPeer, 0);
}
cudaError_t cudaSetDeviceFlags(unsigned /*flags*/) { return no_effect(); }
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache /*cacheConfig*/) { return no_effect(); }
WARPSIM_EXPORT cudaError_t cudaProfilerStart() { return no_effect(); }
WARPSIM_EXPORT cudaError_t cudaProfilerStop() { return no_effect(); }

cudaError_t cudaSetDevice(int device) {
    return query([&](Runtime&) { require_device(device); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attr, int device) {
    return query([&](Runtime& state) {
        require_device(device);
        require(attr > 0 && attr < cudaDevAttrMax);
        result(value) = attribute(state.model, attr);
    });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int device) {
    return query([&](Runtime& state) {
        require_device(device);
        result(prop) = properties_of(state.model);
    });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    return api([&](Runtime& state) {
        state.device_limits[limit] = value;
        if (limit == cudaLimitMallocHeapSize) state.memory.heap_capacity = value;
    });
}

cudaError_t cudaDeviceGetLimit(size_t* pValue, cudaLimit limit) {
    return api([&](Runtime& state) { result(pValue) = state.device_limits[limit]; });
}

cudaError_t cudaDeviceSynchronize() {
    return api([](Runtime& state) {
        state.timeline.refuse_during_capture(nullptr);
        state.timeline.synchronize_device("cudaDeviceSynchronize");
    });
}

cudaError_t cudaDeviceReset() {
    return query([](Runtime& state) {
        if (!state.timeline.kernel_failed) state.check_leaks();
        clear_errors();
        state.timeline.synchronize_device("cudaDeviceReset");
        state.timeline.destroy_all_streams();
        state.events.clear();
        state.graphs.clear();
        std::vector<u64> allocated;
        for (const auto& [base, region] : state.memory.regions()) {
            if (!region.is_freed() && !region.allocated_at.empty()) allocated.push_back(base);
        }
        for (const u64 base : allocated) {
            Region& region = state.memory.regions().at(base);
            region.freed_at = host_stack();
            state.memory.free(region);
        }
        for (Binary& binary : state.registry.binaries) {
            if (binary.module) binary.module->initialise();
        }
    });
}
