# CUDA with relocatable device code, for kernels that launch kernels. warpsim cannot run those.
set(missing "${COURSE_CUDA_MISSING}")
find_library(COURSE_CUDA_DEVICE_RUNTIME cudadevrt HINTS "${CUDAToolkit_LIBRARY_DIR}")
if(NOT missing AND NOT COURSE_CUDA_DEVICE_RUNTIME)
    set(missing "needs an NVIDIA GPU and libcudadevrt, which is part of the full CUDA Toolkit")
endif()

add_model(cuda-rdc EXTENSIONS .cu TEMPLATES cuda
    GROUP cuda TEST_LIBRARIES course::cuda MISSING "${missing}")
add_model_run(cuda-rdc gpu
    LABEL "the GPU"
    GPU NVIDIA
    COMPILE bash "${CMAKE_CURRENT_LIST_DIR}/compile-rdc.sh" {source} {object} {depfile}
            ${COURSE_NVCC}
    WARNINGS nvcc
    LIBRARIES course::cuda_gpu "${COURSE_CUDA_DEVICE_RUNTIME}")
