# C++ parallel algorithms, which libstdc++ runs on TBB.
find_package(TBB 2021 CONFIG QUIET)
set(missing "")
if(NOT TBB_FOUND)
    set(missing "needs libtbb-dev: run tools/setup/install portability")
endif()

add_model(stdpar EXTENSIONS .cpp GROUP portability TEST_LIBRARIES TBB::tbb MISSING "${missing}")
add_model_run(stdpar cpu
    LABEL "the CPU, with TBB"
    COMPILE "${CMAKE_CXX_COMPILER}" -std=c++20 ${COURSE_COMPILE}
            "-idirafter$<TARGET_PROPERTY:TBB::tbb,INTERFACE_INCLUDE_DIRECTORIES>"
    WARNINGS gcc)
