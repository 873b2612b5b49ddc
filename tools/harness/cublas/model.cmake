# cuBLAS: host code only. The library ships as machine code, so it needs a real GPU.
set(missing "${COURSE_CUDA_MISSING}")
if(NOT missing AND NOT TARGET CUDA::cublas)
    set(missing "needs an NVIDIA GPU and cuBLAS, which is part of the full CUDA Toolkit")
endif()
list(TRANSFORM CUDAToolkit_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE includes)

add_model(cublas EXTENSIONS .cpp TEMPLATES cuda cublas
    GROUP cuda TEST_LIBRARIES course::cuda CUDA::cublas
    MISSING "${missing}")
add_model_run(cublas gpu
    LABEL "the GPU"
    GPU NVIDIA
    COMPILE "${CMAKE_CXX_COMPILER}" -std=c++20 ${includes} ${COURSE_COMPILE}
    WARNINGS gcc
    LIBRARIES course::cuda_gpu)
