# Kokkos, as Debian and Ubuntu package it with Trilinos: its Serial back end. That package's own
# CMake files change the project's language settings, so the header and library are found directly.
include("${PROJECT_SOURCE_DIR}/cmake/Precompile.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/../accesses/accesses.cmake")

find_path(COURSE_KOKKOS_INCLUDE_DIR Kokkos_Core.hpp PATH_SUFFIXES trilinos)
find_library(COURSE_KOKKOS_LIBRARY NAMES trilinos_kokkoscore kokkoscore)

set(missing "")
set(is_watched "")
set(compile "${CMAKE_CXX_COMPILER}" -std=c++20 "-idirafter${COURSE_KOKKOS_INCLUDE_DIR}")
if(COURSE_KOKKOS_INCLUDE_DIR AND COURSE_KOKKOS_LIBRARY)
    add_library(course_kokkos INTERFACE)
    target_include_directories(course_kokkos SYSTEM INTERFACE "${COURSE_KOKKOS_INCLUDE_DIR}")
    target_link_libraries(course_kokkos INTERFACE "${COURSE_KOKKOS_LIBRARY}" ${CMAKE_DL_LIBS})

    set(headers "${CMAKE_CURRENT_LIST_DIR}/include")
    add_library(course_kokkos_support STATIC "${CMAKE_CURRENT_LIST_DIR}/src/run.cpp")
    course_use_catch(course_kokkos_support)
    target_include_directories(course_kokkos_support PUBLIC "${headers}")
    target_link_libraries(course_kokkos_support PUBLIC course_kokkos PRIVATE course_accesses)

    # kokkos_watched.hpp extends the Serial back end from inside, so it fits one version only.
    set(config "${COURSE_KOKKOS_INCLUDE_DIR}/KokkosCore_config.h")
    if(COURSE_ACCESS_FLAGS AND EXISTS "${config}")
        file(STRINGS "${config}" is_watched REGEX "^#define KOKKOS_VERSION 304[0-9][0-9]$")
    endif()
    if(is_watched)
        target_compile_definitions(course_kokkos_support PRIVATE COURSE_KOKKOS_WATCHED)
        # By default a Serial build makes its atomics of plain accesses, which would look like races.
        list(APPEND compile ${COURSE_ACCESS_FLAGS} -DKOKKOS_ENABLE_GNU_ATOMICS "-isystem${headers}")
        course_precompile(course_kokkos_pch compile "${headers}" course/kokkos_watched.hpp)
    else()
        course_precompile(course_kokkos_pch compile "${COURSE_KOKKOS_INCLUDE_DIR}" Kokkos_Core.hpp)
    endif()
else()
    set(missing "needs Kokkos (tools/setup/install portability gets it, if your system has it)")
endif()

add_model(kokkos EXTENSIONS .cpp TEMPLATES kokkos
    GROUP portability TEST_LIBRARIES course_kokkos_support MISSING "${missing}")
add_model_run(kokkos cpu
    LABEL "the CPU, with Kokkos"
    COMPILE ${compile} ${COURSE_COMPILE}
    WARNINGS gcc
    DEPENDS course_kokkos_pch)
if(NOT missing AND NOT is_watched)
    add_model_run(kokkos iterations
        LABEL "the CPU, with each iteration watched"
        MISSING "needs Kokkos 3.4 and g++"
        OPTIONAL "races, the host's use of views, and how the work is shared out")
endif()
