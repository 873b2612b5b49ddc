# Thrust and CUB. As for CUDA, but without warpsim's debug pass, which would double a long compile.
add_model(cccl EXTENSIONS .cu TEMPLATES cuda
    GROUP cuda TEST_LIBRARIES course::cuda
    MISSING "${COURSE_CUDA_MISSING}")
add_model_run(cccl sim
    LABEL "warpsim (a simulated GPU)"
    COMPILE "${WARPSIM_NVCC}" --no-debug-pass ${COURSE_COMPILE} --extended-lambda
    WARNINGS nvcc
    LIBRARIES course::cuda_sim)
add_model_run(cccl gpu
    LABEL "the GPU"
    GPU NVIDIA
    COMPILE ${COURSE_NVCC} ${COURSE_COMPILE} --extended-lambda
    WARNINGS nvcc
    LIBRARIES course::cuda_gpu)
