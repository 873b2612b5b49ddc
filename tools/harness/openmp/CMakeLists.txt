# An OpenMP test is compiled once, against course::openmp, and linked for one of two runs.
add_library(course_openmp INTERFACE)
add_library(course::openmp ALIAS course_openmp)
target_include_directories(course_openmp INTERFACE include)

add_library(course_openmp_native STATIC src/native.cpp)
add_library(course::openmp_native ALIAS course_openmp_native)
course_use_catch(course_openmp_native)
target_link_libraries(course_openmp_native PUBLIC course::openmp)

if(NOT COURSE_OPENMP_OBSERVER_MISSING)
    add_library(course_openmp_simulated STATIC src/simulated.cpp)
    add_library(course::openmp_simulated ALIAS course_openmp_simulated)
    course_use_catch(course_openmp_simulated)
    target_link_libraries(course_openmp_simulated PUBLIC course::openmp offload::device gomp)
endif()
