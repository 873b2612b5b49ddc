# Keeps what is compiled, for the next build folder. See docs/architecture.md.

# CUDA files that CMake compiles go through the same cache as answers.
set(WARPSIM_CACHE_LAUNCHER "${PROJECT_SOURCE_DIR}/tools/core/build/cached")

# C++ goes through ccache. Paths are made relative, so that checkouts share their results. The
# sloppiness is what ccache asks for before it accepts a precompiled header that was just built.
find_program(COURSE_CCACHE ccache)
if(COURSE_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" CCACHE_INODECACHE=1
        CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
        "${COURSE_CCACHE}")
    add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>
                        "-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")
endif()
