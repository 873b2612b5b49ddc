# C++ parallel algorithms, which libstdc++ runs on TBB.
include("${CMAKE_CURRENT_LIST_DIR}/../accesses/accesses.cmake")

find_package(TBB 2021 CONFIG QUIET)
set(missing "")
set(headers "${CMAKE_CURRENT_LIST_DIR}/include")
if(TBB_FOUND)
    add_library(course_stdpar STATIC "${CMAKE_CURRENT_LIST_DIR}/src/run.cpp")
    course_use_catch(course_stdpar)
    target_include_directories(course_stdpar PUBLIC "${headers}")
    target_link_libraries(course_stdpar PUBLIC TBB::tbb PRIVATE course_accesses)
    # The linker sends these calls to the __wrap_ functions in src/run.cpp.
    foreach(call IN ITEMS pthread_mutex_lock pthread_mutex_unlock __cxa_guard_acquire
                          _ZNSt6thread20hardware_concurrencyEv
                          _ZN3tbb6detail2r120isolate_within_arenaERNS0_2d113delegate_baseEl)
        target_link_options(course_stdpar INTERFACE -Wl,--wrap=${call})
    endforeach()
else()
    set(missing "needs libtbb-dev: run tools/setup/install portability")
endif()

add_model(stdpar EXTENSIONS .cpp TEMPLATES stdpar
    GROUP portability TEST_LIBRARIES course_stdpar MISSING "${missing}")
add_model_run(stdpar cpu
    LABEL "the CPU, with TBB"
    COMPILE "${CMAKE_CXX_COMPILER}" -std=c++20 ${COURSE_ACCESS_FLAGS} ${COURSE_COMPILE}
            "-idirafter$<TARGET_PROPERTY:TBB::tbb,INTERFACE_INCLUDE_DIRECTORIES>"
            "-isystem${headers}" -include "${headers}/course/stdpar_watched.hpp"
    WARNINGS gcc)
if(NOT missing AND NOT COURSE_ACCESS_FLAGS)
    add_model_run(stdpar accesses
        LABEL "the CPU, with each access watched"
        MISSING "needs g++"
        OPTIONAL "races, and which calls use the arrays")
endif()
