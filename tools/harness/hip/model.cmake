# HIP. The logic runs with HIP's calls mapped onto CUDA; then the real hipcc compiles the file for
# AMD GPUs with wavefronts of 64 and of 32. Nothing here runs on AMD hardware.
find_program(COURSE_HIPCC hipcc)
set(no_hipcc "")
if(NOT COURSE_HIPCC)
    set(no_hipcc "needs hipcc: run tools/setup/install hip")
endif()
set(mapping "${PROJECT_SOURCE_DIR}/tools/harness/hip")
set(arguments -c "${mapping}/answer.cu" -o {object} -MD -MF {depfile}
              -include {source} "-I${mapping}")

add_model(hip EXTENSIONS .hip TEMPLATES cuda hip
    GROUP hip TEST_LIBRARIES course::cuda
    MISSING "${COURSE_CUDA_MISSING}")
add_model_run(hip sim
    LABEL "warpsim (HIP mapped onto CUDA)"
    COMPILE "${WARPSIM_NVCC}" --no-debug-pass ${arguments}
    WARNINGS nvcc
    LIBRARIES course::cuda_sim)
add_model_run(hip hipcc
    LABEL "hipcc (compiled for gfx90a and gfx1030, not run)"
    MISSING "${no_hipcc}"
    COMPILE_ONLY
    COMPILE env HIP_PLATFORM=amd "${COURSE_HIPCC}" -std=c++17
            --offload-arch=gfx90a --offload-arch=gfx1030 ${COURSE_COMPILE})
add_model_run(hip gpu
    LABEL "the GPU (HIP mapped onto CUDA)"
    GPU NVIDIA
    COMPILE ${COURSE_NVCC} ${arguments}
    WARNINGS nvcc
    LIBRARIES course::cuda_gpu)
