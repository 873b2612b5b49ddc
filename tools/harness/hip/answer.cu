// nvcc compiles this file with the answer included in front of it.
#include "wavefront.hpp"

bool course::set_wavefront_width([[maybe_unused]] int width) {
#ifdef COURSE_HIP_ON_CUDA
    hip_on_cuda::host_width = width;
    return cudaMemcpyToSymbol(hip_warp_size, &width, sizeof(width)) == cudaSuccess;
#else
    return false;
#endif
}
