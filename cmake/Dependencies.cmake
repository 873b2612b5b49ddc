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
if(NOT CUDAToolkit_ROOT AND NOT DEFINED ENV{CUDAToolkit_ROOT}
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
find_program(COURSE_NVCC_HOST_COMPILER gcc)  # The one that nvcc finds for itself.
