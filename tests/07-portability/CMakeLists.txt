# port-to-opencl promises to start from a CUDA program that works.
if(NOT TARGET warpsim)
    course_add_skipped_test(port-to-opencl-original "${COURSE_CUDA_MISSING}")
    return()
endif()
warpsim_add_executable(port-to-opencl-original
                       "${PROJECT_SOURCE_DIR}/chapters/07-portability/port-to-opencl/original.cu")
add_test(NAME port-to-opencl-original COMMAND port-to-opencl-original)
