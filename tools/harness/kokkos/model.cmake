# Kokkos, as Debian and Ubuntu package it with Trilinos: its Serial back end. That package's own
# CMake files change the project's language settings, so the header and library are found directly.
include("${PROJECT_SOURCE_DIR}/cmake/Precompile.cmake")

find_path(COURSE_KOKKOS_INCLUDE_DIR Kokkos_Core.hpp PATH_SUFFIXES trilinos)
find_library(COURSE_KOKKOS_LIBRARY NAMES trilinos_kokkoscore kokkoscore)

set(missing "")
set(compile "${CMAKE_CXX_COMPILER}" -std=c++20 "-idirafter${COURSE_KOKKOS_INCLUDE_DIR}")
if(COURSE_KOKKOS_INCLUDE_DIR AND COURSE_KOKKOS_LIBRARY)
    add_library(course_kokkos INTERFACE)
    target_include_directories(course_kokkos SYSTEM INTERFACE "${COURSE_KOKKOS_INCLUDE_DIR}")
    target_link_libraries(course_kokkos INTERFACE "${COURSE_KOKKOS_LIBRARY}" ${CMAKE_DL_LIBS})
    course_precompile(course_kokkos_pch compile "${COURSE_KOKKOS_INCLUDE_DIR}" Kokkos_Core.hpp)
else()
    set(missing "needs Kokkos (tools/setup/install portability gets it, if your system has it)")
endif()

add_model(kokkos EXTENSIONS .cpp GROUP portability TEST_LIBRARIES course_kokkos
    MISSING "${missing}")
add_model_run(kokkos cpu
    LABEL "the CPU, with Kokkos"
    COMPILE ${compile} ${COURSE_COMPILE}
    WARNINGS gcc
    DEPENDS course_kokkos_pch)
