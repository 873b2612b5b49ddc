# The libraries that every build needs, and the CUDA toolkit. Other toolchains: tools/harness/.

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(PNG REQUIRED)
find_package(Catch2 REQUIRED)
if(NOT TARGET Catch2::Catch2WithMain)
    message(FATAL_ERROR "Catch2 ${Catch2_VERSION} was installed without Catch2::Catch2WithMain. "
                        "Install Catch2 3, or run ./course, which does.")
endif()

# Set-up rewrites the stamp whenever it installs something, so the next build looks again.
set(toolchains "${PROJECT_SOURCE_DIR}/.toolchains")
if(EXISTS "${toolchains}/stamp")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${toolchains}/stamp")
endif()

# Takes the nvcc and the host compiler that set-up chose, unless the user names another toolkit.
function(course_use_chosen_compilers record)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${record}")
    file(STRINGS "${record}" chosen ENCODING UTF-8)
    list(POP_FRONT chosen nvcc host)
    string(REGEX REPLACE "/+bin/nvcc$" "" toolkit "${nvcc}")
    string(REGEX REPLACE "/+$" "" named "$ENV{CUDAToolkit_ROOT}")
    if(CUDAToolkit_ROOT OR NOT EXISTS "${nvcc}" OR (named AND NOT named STREQUAL toolkit))
        return()
    endif()
    set(CUDAToolkit_ROOT "${toolkit}" PARENT_SCOPE)
    if(NOT CMAKE_CUDA_HOST_COMPILER)
        set(CMAKE_CUDA_HOST_COMPILER "${host}" PARENT_SCOPE)
    endif()
    # CMake would keep the paths of the toolkit and of the NVIDIA libraries that it found before.
    file(TIMESTAMP "${nvcc}" date UTC)
    if(NOT "${nvcc} ${date}" STREQUAL "${COURSE_CHOSEN_NVCC}")
        get_property(names DIRECTORY PROPERTY CACHE_VARIABLES)
        list(FILTER names INCLUDE REGEX "^(_cmake_)?CUDA(Toolkit)?_|^COURSE_(cu|CU|nccl|NCCL)")
        foreach(name IN LISTS names)
            unset(${name} CACHE)
        endforeach()
        set(COURSE_CHOSEN_NVCC "${nvcc} ${date}" CACHE INTERNAL "")
    endif()
endfunction()
if(EXISTS "${toolchains}/compilers")
    course_use_chosen_compilers("${toolchains}/compilers")
elseif(NOT CUDAToolkit_ROOT AND NOT DEFINED ENV{CUDAToolkit_ROOT}
       AND EXISTS "${toolchains}/cuda/bin/nvcc")
    set(CUDAToolkit_ROOT "${toolchains}/cuda")
endif()
unset(toolchains)

# Debian 12's FindCUDAToolkit stops with an error unless this target exists, and CUDA 12.9 dropped
# the library. Nothing links it.
if(CMAKE_VERSION VERSION_LESS 3.26)
    add_library(CUDA::nvToolsExt INTERFACE IMPORTED)
endif()
find_package(CUDAToolkit 12 QUIET)
if(CUDAToolkit_FOUND)
    set(COURSE_CUDA_MISSING "")
    message(STATUS "CUDA ${CUDAToolkit_VERSION}: ${CUDAToolkit_NVCC_EXECUTABLE}")
else()
    set(COURSE_CUDA_MISSING "needs nvcc 12 or later: run tools/setup/install cuda")
    message(STATUS "No CUDA toolkit: its exercises will be skipped")
endif()

# nvcc as every native build calls it. tools/core puts the GPU's architecture in place of {arch}.
set(COURSE_NVCC "${CUDAToolkit_NVCC_EXECUTABLE}" -std=c++17 -O2 -lineinfo -arch={arch})
if(CUDAToolkit_VERSION_MAJOR EQUAL 12)
    list(APPEND COURSE_NVCC -Wno-deprecated-gpu-targets)  # CUDA 12.8 warns about Pascal and Volta.
endif()
find_program(COURSE_DEFAULT_GXX g++)
find_program(COURSE_NVCC_HOST_COMPILER gcc)  # The one that nvcc finds for itself.
if(CMAKE_CUDA_HOST_COMPILER AND NOT CMAKE_CUDA_HOST_COMPILER STREQUAL COURSE_DEFAULT_GXX)
    set(COURSE_NVCC_HOST_COMPILER "${CMAKE_CUDA_HOST_COMPILER}")
    list(APPEND COURSE_NVCC "-ccbin=${CMAKE_CUDA_HOST_COMPILER}")
endif()
