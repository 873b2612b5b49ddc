# The grading device for OpenMP target regions and OpenACC. See docs/directives.md.
if(COURSE_DIRECTIVES_MISSING)
    return()
endif()

include(../warpsim/src/debug_info/debug_info.cmake)

add_library(offload_device SHARED
    src/device.cpp src/faults.cpp src/fibers.cpp src/host_arrays.cpp src/instrumentation.cpp
    src/kernel.cpp src/league.cpp src/load_plugin.cpp src/memory.cpp src/openmp.cpp
    src/program.cpp src/timeline.cpp)
add_library(offload::device ALIAS offload_device)
course_unity_build(offload_device)
target_include_directories(offload_device PUBLIC include)
target_link_libraries(offload_device PRIVATE
    warpsim_debug_info fmt::fmt gomp ${CMAKE_DL_LIBS} course::warnings)

# The device opens this at start-up, and supplies the symbols that it leaves undefined.
add_library(offload_plugin SHARED src/plugin.cpp)
target_include_directories(offload_plugin PRIVATE include)
target_link_libraries(offload_plugin PRIVATE ${CMAKE_DL_LIBS} course::warnings)
set_target_properties(offload_plugin PROPERTIES OUTPUT_NAME gomp-plugin-nvptx SOVERSION 1)
add_dependencies(offload_device offload_plugin)

# An offload compiler, once installed, is otherwise run at every link that has a target region.
target_link_options(offload_device INTERFACE -foffload=disable)

# The calls that src/openmp.cpp takes over inside a kernel.
set(wrapped
    omp_is_initial_device omp_get_num_teams omp_get_team_num omp_get_max_threads
    omp_get_num_threads omp_get_thread_num GOMP_teams4 GOMP_parallel GOMP_barrier GOMP_single_start
    GOMP_atomic_start GOMP_atomic_end GOMP_critical_start GOMP_critical_end
    GOMP_critical_name_start GOMP_critical_name_end GOMP_loop_end GOMP_loop_end_nowait
    GOMP_sections_start GOMP_parallel_sections)
foreach(schedule nonmonotonic_dynamic nonmonotonic_guided ull_nonmonotonic_dynamic
                 ull_nonmonotonic_guided)
    list(APPEND wrapped GOMP_loop_${schedule}_start GOMP_loop_${schedule}_next)
endforeach()
list(JOIN wrapped ",--wrap=" wrapped)
target_link_options(offload_device INTERFACE -Wl,--wrap=${wrapped})
