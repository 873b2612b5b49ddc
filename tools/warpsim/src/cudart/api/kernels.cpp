// The runtime API: launches, a kernel's attributes, and occupancy.
#include "runtime/launch.hpp"
#include "runtime/limits.hpp"

using namespace warpsim;

cudaError_t cudaLaunchKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                             size_t sharedMem, cudaStream_t stream) {
    return api([&](Runtime& state) {
        launch(state, {func, gridDim, blockDim, args, sharedMem, stream});
    });
}

cudaError_t cudaLaunchCooperativeKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                                        size_t sharedMem, cudaStream_t stream) {
    return api([&](Runtime& state) {
        launch(state, {func, gridDim, blockDim, args, sharedMem, stream, true});
    });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* func, void** args) {
    return api([&](Runtime& state) {
        require(config != nullptr);
        LaunchCall call{func, config->gridDim,          config->blockDim,
                        args, config->dynamicSmemBytes, config->stream};
        for (const cudaLaunchAttribute& attribute : std::span(config->attrs, config->numAttrs)) {
            if (attribute.id == cudaLaunchAttributeClusterDimension)
                stop_unsupported(state, "launch of thread block clusters");
            if (attribute.id == cudaLaunchAttributeCooperative)
                call.is_cooperative = attribute.val.cooperative != 0;
        }
        launch(state, call);
    });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attr, const void* func) {
    return api([&](Runtime& state) {
        const KernelEntry& entry = state.registry.kernel(func);
        result(attr) = {};
        attr->sharedSizeBytes = entry.kernel->static_shared_bytes;
        attr->localSizeBytes = entry.stack_bytes;
        attr->maxThreadsPerBlock = static_cast<int>(most_threads_per_block(entry));
        attr->numRegs = static_cast<int>(entry.registers);
        attr->ptxVersion = attr->binaryVersion = 80;
        attr->maxDynamicSharedSizeBytes = static_cast<int>(most_dynamic_shared_bytes(entry));
        attr->preferredShmemCarveout = cudaSharedmemCarveoutDefault;
    });
}

cudaError_t cudaFuncSetAttribute(const void* func, cudaFuncAttribute attr, int value) {
    return api([&](Runtime& state) {
        KernelEntry& entry = state.registry.kernel(func);
        if (attr != cudaFuncAttributeMaxDynamicSharedMemorySize) return;
        require(value >= 0 &&
                value + entry.kernel->static_shared_bytes <= limits::shared_per_block_opt_in);
        entry.dynamic_shared_limit = value;
    });
}

cudaError_t cudaFuncSetCacheConfig(const void* func, cudaFuncCache /*cacheConfig*/) {
    return api([&](Runtime& state) { state.registry.kernel(func); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* numBlocks, const void* func,
                                                          int blockSize, size_t dynamicSMemSize) {
    return api([&](Runtime& state) {
        require(blockSize > 0);
        result(numBlocks) = static_cast<int>(
            blocks_per_multiprocessor(state.registry.kernel(func), blockSize, dynamicSMemSize));
    });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* numBlocks, const void* func,
                                                                   int blockSize,
                                                                   size_t dynamicSMemSize,
                                                                   unsigned /*flags*/) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(numBlocks, func, blockSize,
                                                         dynamicSMemSize);
}
