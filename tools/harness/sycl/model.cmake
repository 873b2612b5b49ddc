# SYCL, with Intel's compiler. It is large, so there is no GROUP: set-up waits to be asked.
find_program(COURSE_ICPX icpx HINTS "${PROJECT_SOURCE_DIR}/.toolchains/sycl/bin")
set(missing "")
if(NOT COURSE_ICPX)
    set(missing "needs the SYCL compiler icpx, 3.4 GB: run tools/setup/install sycl")
endif()
cmake_path(GET COURSE_ICPX PARENT_PATH bin)

# This needs no SYCL, so every machine compiles it.
add_library(course_sycl STATIC "${CMAKE_CURRENT_LIST_DIR}/src/run.cpp")
course_use_catch(course_sycl)
target_include_directories(course_sycl PUBLIC "${CMAKE_CURRENT_LIST_DIR}/include")
target_link_libraries(course_sycl PRIVATE ${CMAKE_DL_LIBS})
target_link_options(course_sycl INTERFACE
    -Wl,--export-dynamic-symbol=clCreateCommandQueueWithProperties
    -Wl,--export-dynamic-symbol=clEnqueueNDRangeKernel)

add_model(sycl EXTENSIONS .cpp TEMPLATES sycl TEST_LIBRARIES course_sycl MISSING "${missing}")
add_model_run(sycl cpu
    LABEL "SYCL's default device"
    COMPILE "${COURSE_ICPX}" -fsycl -std=c++20 -fp-model=precise ${COURSE_COMPILE}
    WARNINGS gcc
    LINK "${COURSE_ICPX}" -fsycl -Xlinker -rpath -Xlinker "${bin}/../lib")
