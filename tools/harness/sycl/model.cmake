# SYCL, with Intel's compiler. It is large, so there is no GROUP: set-up waits to be asked.
find_program(COURSE_ICPX icpx HINTS "${PROJECT_SOURCE_DIR}/.toolchains/sycl/bin")
set(missing "")
if(NOT COURSE_ICPX)
    set(missing "needs the SYCL compiler icpx, 3.4 GB: run tools/setup/install sycl")
endif()
cmake_path(GET COURSE_ICPX PARENT_PATH bin)

add_model(sycl EXTENSIONS .cpp MISSING "${missing}")
add_model_run(sycl cpu
    LABEL "SYCL's default device"
    COMPILE "${COURSE_ICPX}" -fsycl -std=c++20 -fp-model=precise ${COURSE_COMPILE}
    WARNINGS gcc
    LINK "${COURSE_ICPX}" -fsycl -Xlinker -rpath -Xlinker "${bin}/../lib")
