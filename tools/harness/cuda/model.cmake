# CUDA: always on warpsim, and natively as well where there is an NVIDIA GPU.
if(NOT COURSE_CUDA_MISSING)
    add_subdirectory(tools/harness/cuda)
endif()
add_model(cuda EXTENSIONS .cu TEMPLATES cuda
    GROUP cuda TEST_LIBRARIES course::cuda
    MISSING "${COURSE_CUDA_MISSING}")
add_model_run(cuda sim
    LABEL "warpsim (a simulated GPU)"
    COMPILE "${WARPSIM_NVCC}" ${COURSE_COMPILE}
    WARNINGS nvcc
    LIBRARIES course::cuda_sim)
add_model_run(cuda gpu
    LABEL "the GPU"
    GPU NVIDIA
    COMPILE ${COURSE_NVCC} ${COURSE_COMPILE}
    WARNINGS nvcc
    LIBRARIES course::cuda_gpu)
