# MPI: four ranks on this machine, whatever its number of cores.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
set(COURSE_MPI_MISSING "")
if(NOT MPI_CXX_FOUND OR NOT MPIEXEC_EXECUTABLE)
    set(COURSE_MPI_MISSING "needs Open MPI: run tools/setup/install mpi")
else()
    add_library(course_mpi INTERFACE)
    target_include_directories(course_mpi SYSTEM INTERFACE ${MPI_CXX_INCLUDE_DIRS})
    target_compile_definitions(course_mpi INTERFACE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
    target_link_libraries(course_mpi INTERFACE ${MPI_CXX_LIBRARIES})

    add_library(course_mpi_support STATIC
        "${CMAKE_CURRENT_LIST_DIR}/src/messages.cpp" "${CMAKE_CURRENT_LIST_DIR}/src/ranks.cpp")
    course_use_catch(course_mpi_support)
    course_unity_build(course_mpi_support)
    target_include_directories(course_mpi_support PUBLIC "${CMAKE_CURRENT_LIST_DIR}/include")
    target_link_libraries(course_mpi_support PUBLIC course_mpi)
endif()

# For tests. They are variables, not options, so that an MPI that does not know one ignores it.
set(COURSE_MPI_ENVIRONMENT
    # Containers run as root.
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    # More ranks than cores, in Open MPI 4 and 5.
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1
    # Shared memory and loopback only, even inside a batch job.
    OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
    OMPI_MCA_plm=isolated OMPI_MCA_ras=^slurm OMPI_MCA_oob_tcp_if_include=lo
    # When a rank fails, stop the others at once, and let its message stand alone.
    OMPI_MCA_odls_base_sigkill_timeout=0 OMPI_MCA_orte_execute_quiet=1)
if(COURSE_SANITIZE)
    list(APPEND COURSE_MPI_ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)  # Open MPI keeps its memory.
endif()

list(TRANSFORM MPI_CXX_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE COURSE_MPI_OPTIONS)
list(APPEND COURSE_MPI_OPTIONS -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX)
add_model(mpi EXTENSIONS .cpp TEMPLATES mpi
    GROUP mpi TEST_LIBRARIES course_mpi_support MISSING "${COURSE_MPI_MISSING}")
add_model_run(mpi cpu
    LABEL "1 to 4 MPI ranks"
    COMPILE "${CMAKE_CXX_COMPILER}" -std=c++20 ${COURSE_MPI_OPTIONS} ${COURSE_COMPILE}
    WARNINGS gcc
    LAUNCHER "${MPIEXEC_EXECUTABLE}" -n 4
    ENVIRONMENT ${COURSE_MPI_ENVIRONMENT})
