# The target warpsim_debug_info. It needs no CUDA toolkit, so other tools can include this file.
include_guard(GLOBAL)

# GCC keeps the header and the library in its own folders. conda-forge has them in a package.
find_path(WARPSIM_BACKTRACE_INCLUDE_DIR backtrace.h
          HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} PATH_SUFFIXES include)
find_library(WARPSIM_BACKTRACE_LIBRARY libbacktrace.a HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES})
if(NOT WARPSIM_BACKTRACE_INCLUDE_DIR OR NOT WARPSIM_BACKTRACE_LIBRARY)
    message(FATAL_ERROR "libbacktrace was not found. On Debian and Ubuntu it comes with g++. "
                        "With conda, install conda-forge's package `backtrace`.")
endif()

add_library(warpsim_debug_info INTERFACE)
target_include_directories(warpsim_debug_info INTERFACE "${CMAKE_CURRENT_LIST_DIR}")
target_include_directories(warpsim_debug_info SYSTEM INTERFACE "${WARPSIM_BACKTRACE_INCLUDE_DIR}")
target_link_libraries(warpsim_debug_info INTERFACE "${WARPSIM_BACKTRACE_LIBRARY}")
target_link_options(warpsim_debug_info INTERFACE
    LINKER:--exclude-libs,libbacktrace.a LINKER:--wrap=backtrace_open)
