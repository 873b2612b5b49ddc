# cmake --build build --target warpsim-speed
find_program(COURSE_OCLGRIND oclgrind)
if(NOT TARGET warpsim OR COURSE_OPENCL_MISSING OR NOT COURSE_OCLGRIND)
    course_add_missing_program(warpsim-speed
                               "This needs nvcc and Oclgrind: tools/setup/install cuda opencl")
    return()
endif()

warpsim_add_executable(warpsim-speed-run run_one.cpp kernels.cu)
target_include_directories(warpsim-speed-run SYSTEM PRIVATE "${COURSE_OPENCL_INCLUDE_DIR}")
target_compile_definitions(warpsim-speed-run PRIVATE
    CL_TARGET_OPENCL_VERSION=120 OPENCL_KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/kernels.cl")
target_link_libraries(warpsim-speed-run PRIVATE "${COURSE_OPENCL_LIBRARY}" course::warnings)

add_custom_target(warpsim-speed
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/compare.sh" $<TARGET_FILE:warpsim-speed-run> "${COURSE_OCLGRIND}"
    USES_TERMINAL VERBATIM)
