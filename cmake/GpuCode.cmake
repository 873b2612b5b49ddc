# course_add_gpu_file(OUTPUT SOURCE ARCHITECTURE [NVCC_FLAG...])
# Compiles one of the project's own CUDA files for a real GPU. Give -c for an object.
function(course_add_gpu_file output source architecture)
    list(TRANSFORM COURSE_NVCC REPLACE "{arch}" ${architecture} OUTPUT_VARIABLE nvcc)
    set(launcher "${WARPSIM_CACHE_LAUNCHER}" --input "${source}" --output ${output}
        --depfile ${output}.d --tool "${CUDAToolkit_NVCC_EXECUTABLE}"
        --tool "${COURSE_NVCC_HOST_COMPILER}" --)
    if(architecture STREQUAL "native")
        set(launcher "")  # The GPU is not in the key.
    endif()
    add_custom_command(OUTPUT ${output}
        COMMAND ${launcher} ${nvcc} ${COURSE_NVCC_WERROR} "${source}" -o ${output} ${ARGN}
                -MD -MF ${output}.d -MT ${output}
        DEPENDS "${source}" DEPFILE ${output}.d COMMAND_EXPAND_LISTS VERBATIM)
endfunction()
