# ./course bench is two programs. course-bench compiles each rung into a shared library, on the
# machine that has the GPU, and starts bench-worker to check and time them. So no rung, and no
# vendor's library, is part of this build.

find_package(benchmark 1.6.1 QUIET)
if(NOT benchmark_FOUND)
    message(STATUS "No Google Benchmark: ./course bench will offer to install it")
    add_custom_target(course-bench VERBATIM
        COMMAND "${CMAKE_COMMAND}" -E echo "bench needs Google Benchmark: tools/setup/install --yes bench"
        COMMAND "${CMAKE_COMMAND}" -E false)
    return()
endif()
find_package(OpenMP QUIET COMPONENTS CXX)

add_library(bench_problems STATIC worker/problems.cpp)
target_include_directories(bench_problems PUBLIC worker "${PROJECT_SOURCE_DIR}/benchmarks/rungs")
target_compile_options(bench_problems PRIVATE -O2)
target_link_libraries(bench_problems PRIVATE
    fmt::fmt $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX> course::warnings)

add_library(bench_worker OBJECT
    worker/cpu_device.cpp worker/device.cpp worker/main.cpp worker/measure.cpp)
target_link_libraries(bench_worker PUBLIC bench_problems course_grading
                      PRIVATE benchmark::benchmark ${CMAKE_DL_LIBS} course::warnings)
# These only wait for a device.
set_source_files_properties(worker/cuda_device.cpp worker/device.cpp worker/main.cpp
    worker/measure.cpp worker/opencl_device.cpp PROPERTIES COMPILE_OPTIONS -O0)
if(NOT COURSE_OPENCL_MISSING)
    target_sources(bench_worker PRIVATE worker/opencl_device.cpp)
    target_include_directories(bench_worker SYSTEM PRIVATE "${COURSE_OPENCL_INCLUDE_DIR}")
    target_compile_definitions(bench_worker PRIVATE BENCH_OPENCL CL_TARGET_OPENCL_VERSION=120)
    target_link_libraries(bench_worker PRIVATE "${COURSE_OPENCL_LIBRARY}")
endif()
if(CUDAToolkit_FOUND)
    target_sources(bench_worker PRIVATE worker/cuda_device.cpp)
    target_include_directories(bench_worker SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
    target_compile_definitions(bench_worker PRIVATE BENCH_CUDA)
endif()

function(add_bench_worker name)
    add_executable(${name} EXCLUDE_FROM_ALL)
    target_link_libraries(${name} PRIVATE bench_worker ${ARGN} course::warnings)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()
add_bench_worker(bench-worker $<TARGET_NAME_IF_EXISTS:CUDA::cudart_static>)
if(TARGET warpsim)
    add_bench_worker(bench-worker-sim warpsim::warpsim)
endif()

# Sets NAME_flags, for nvcc, or else NAME_missing.
function(bench_find_library name header advice)
    find_path(COURSE_${name}_INCLUDE_DIR ${header} HINTS ${CUDAToolkit_INCLUDE_DIRS})
    find_library(COURSE_${name}_LIBRARY ${name} HINTS "${CUDAToolkit_LIBRARY_DIR}")
    if(COURSE_${name}_INCLUDE_DIR AND COURSE_${name}_LIBRARY)
        cmake_path(GET COURSE_${name}_LIBRARY PARENT_PATH folder)
        set(flags "-L${folder}" -l${name} -Xlinker -rpath -Xlinker "${folder}")
        if(NOT COURSE_${name}_INCLUDE_DIR IN_LIST CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
            list(APPEND flags "-I${COURSE_${name}_INCLUDE_DIR}")
        endif()
        set(${name}_flags "${flags}" PARENT_SCOPE)
    else()
        set(${name}_missing "${advice}" PARENT_SCOPE)
    endif()
endfunction()
bench_find_library(cublas cublas_v2.h "needs cuBLAS, which is part of the full CUDA Toolkit")
bench_find_library(cudnn cudnn.h "needs cuDNN, which NVIDIA supplies apart from the CUDA Toolkit")

# JSON's strings are C++'s too. Its arrays need braces for their brackets.
function(bench_write_toolchain)
    set(nvcc ${COURSE_NVCC})
    foreach(words nvcc cublas_flags cudnn_flags)
        course_json_array(array ${${words}})
        string(REGEX REPLACE "^\\[(.*)\\]$" "\\1" ${words} "${array}")
    endforeach()
    foreach(text PROJECT_SOURCE_DIR PROJECT_BINARY_DIR CMAKE_CXX_COMPILER WARPSIM_NVCC
            COURSE_CUDA_MISSING COURSE_OPENCL_MISSING cublas_missing cudnn_missing)
        course_json_string(${text} "${${text}}")
    endforeach()
    configure_file(toolchain.cpp.in toolchain.cpp @ONLY)
endfunction()
bench_write_toolchain()

add_library(bench_launcher STATIC
    entries.cpp ladders.cpp options.cpp runner.cpp
    shapes.cpp table.cpp "${CMAKE_CURRENT_BINARY_DIR}/toolchain.cpp")
target_include_directories(bench_launcher PUBLIC . worker "${PROJECT_SOURCE_DIR}/benchmarks/rungs")
target_compile_options(bench_launcher PRIVATE -O0)
target_link_libraries(bench_launcher PUBLIC course_grading
                      PRIVATE CLI11::CLI11 Threads::Threads course::warnings)

add_executable(course-bench main.cpp)
target_link_libraries(course-bench PRIVATE bench_launcher course::warnings)
target_compile_options(course-bench PRIVATE -O0)
add_dependencies(course-bench bench-worker heat heat-mine)
