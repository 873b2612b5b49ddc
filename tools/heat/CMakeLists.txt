# The capstone's driver. `heat` is a launcher. Each back end is a program of its own, which it builds
# on demand, because no one program can link both CUDA runtimes or suit every offloading compiler.

set(chapter "${PROJECT_SOURCE_DIR}/chapters/08-stencil")
set(solutions "${PROJECT_SOURCE_DIR}/solutions/08-stencil")
find_package(OpenMP QUIET COMPONENTS CXX)

add_library(heat_problem STATIC options.cpp problem.cpp)
target_include_directories(heat_problem PUBLIC . "${chapter}")
target_link_libraries(heat_problem PUBLIC fmt::fmt PRIVATE course::system CLI11::CLI11 course::warnings)
set_source_files_properties(options.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_library(heat_driver STATIC
    host_backend.cpp host_field.cpp memory.cpp picture.cpp progress.cpp verify.cpp)
target_link_libraries(heat_driver PUBLIC heat_problem PRIVATE PNG::PNG course::warnings)
if(OpenMP_CXX_FOUND)
    target_link_libraries(heat_driver PRIVATE OpenMP::OpenMP_CXX)
endif()

add_library(heat_main STATIC driver.cpp sample.cpp)
target_link_libraries(heat_main PUBLIC heat_driver PRIVATE course::warnings)
course_unity_build(heat_driver heat_main)

if(CUDAToolkit_FOUND)
    add_library(heat_cuda_backend STATIC EXCLUDE_FROM_ALL cuda_backend.cpp)
    target_include_directories(heat_cuda_backend SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
    target_link_libraries(heat_cuda_backend PUBLIC heat_driver PRIVATE course::warnings)
endif()

if(TARGET warpsim)
    add_library(heat_sim_backend STATIC EXCLUDE_FROM_ALL cuda_backend.cpp estimate.cpp)
    target_compile_definitions(heat_sim_backend PRIVATE HEAT_ON_WARPSIM)
    target_compile_options(heat_sim_backend PRIVATE -O0)
    target_link_libraries(heat_sim_backend PUBLIC heat_driver course::system warpsim::warpsim
                          PRIVATE course::warnings)
endif()

if(NOT COURSE_DIRECTIVES_MISSING)
    add_library(heat_offload_backend STATIC EXCLUDE_FROM_ALL offload_backend.cpp)
    target_link_libraries(heat_offload_backend PUBLIC heat_driver PRIVATE gomp course::warnings)
endif()

if(NOT COURSE_MPI_MISSING)
    add_library(heat_mpi_backend STATIC EXCLUDE_FROM_ALL mpi_backend.cpp)
    target_link_libraries(heat_mpi_backend PUBLIC heat_driver course_mpi PRIVATE course::warnings)
endif()

include(Backends.cmake)

# Fastest first: with no --backend, the first that works is used.
add_heat_cuda_backend(cuda-tuned SOURCES heat-cuda-temporal/heat-cuda-tuned.cu)
add_heat_cuda_backend(cuda-temporal SOURCES heat-cuda-temporal/heat-cuda-temporal.cu)
add_heat_cuda_backend(cuda-tiled SOURCES heat-cuda-tiled/heat-cuda-tiled.cu)
add_heat_cuda_backend(cuda SOURCES heat-cuda/heat-cuda.cu)
add_heat_directive_backend(openacc-tuned openacc -fopenacc)
add_heat_directive_backend(openacc openacc -fopenacc)
add_heat_directive_backend(omp-target-tuned omp-target -fopenmp)
add_heat_directive_backend(omp-target omp-target -fopenmp)
if(NOT OpenMP_CXX_FOUND)
    set(no_openmp "needs a C++ compiler with OpenMP")
endif()
add_heat_backend(openmp DEVICE cpu SOURCES heat-openmp/heat-openmp.cpp
                 OPTIONS ${OpenMP_CXX_FLAGS} LIBRARIES OpenMP::OpenMP_CXX MISSING "${no_openmp}")
add_heat_backend(serial DEVICE cpu SOURCES heat-serial/heat-serial.cpp)

# The host only enqueues, so it is not optimised.
add_heat_backend(opencl DEVICE any SOURCES heat-opencl/heat-opencl.cpp heat-opencl/heat-opencl.cl
    OPTIONS ${COURSE_OPENCL_OPTIONS} -O0 LIBRARIES course::system "${COURSE_OPENCL_LIBRARY}"
    BY_NAME MISSING "${COURSE_OPENCL_MISSING}")
# A rank does its arithmetic with heat-cuda or with heat-serial.
set(mpi OPTIONS ${COURSE_MPI_OPTIONS} BY_NAME MISSING "${COURSE_MPI_MISSING}"
        LIBRARIES heat_mpi_backend)
add_heat_cuda_backend(mpi SOURCES heat-cuda/heat-cuda.cu heat-mpi/heat-mpi.cpp
                      MAIN backends/mpi-cuda.cpp ${mpi})
add_heat_backend(mpi DEVICE cpu SOURCES heat-serial/heat-serial.cpp heat-mpi/heat-mpi.cpp ${mpi})

add_executable(heat ladder.cpp launcher.cpp programs.cpp)
target_link_libraries(heat PRIVATE heat_problem course::core course::warnings)
target_compile_options(heat PRIVATE -O0)
course_unity_build(heat)
