// What nvcc gives every .cu file without being asked, for clangd alone: see ../editor.cpp.
#pragma once
#pragma clang system_header

// clang's texture support needs headers that CUDA 12 dropped, and no exercise uses textures.
#define __CLANG_CUDA_TEXTURE_INTRINSICS_H__

// clang 14 cannot choose between the host's cudaFree and the device's when it is passed as a
// deleter.
#define cudaFree cudaFree_overloads
#include <__clang_cuda_runtime_wrapper.h>
#undef cudaFree
extern "C" __host__ __device__ cudaError_t cudaFree(void* devPtr);

// What a launch calls, when clang has not recognised the toolkit's version.
extern "C" cudaError_t cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = nullptr);
