if(COURSE_DIRECTIVES_MISSING)
    course_add_skipped_test(offload-device "${COURSE_DIRECTIVES_MISSING}")
    return()
endif()

# The programs are compiled as a student's file is: the project's own sanitizers would clash.
add_library(offload_test_programs OBJECT host_programs.cpp openacc_programs.cpp openmp_programs.cpp)
target_compile_options(offload_test_programs PRIVATE
                       -fno-sanitize=all -fopenmp -fopenacc ${COURSE_OBSERVED_FLAGS})
target_link_libraries(offload_test_programs PRIVATE course::warnings)

set(compile "${PROJECT_SOURCE_DIR}/tools/offload-device/mark/compile-openacc.sh")
add_custom_command(OUTPUT gang_programs.o
    COMMAND bash "${compile}" $<TARGET_FILE:offload-mark>
            "${CMAKE_CURRENT_SOURCE_DIR}/gang_programs.cpp" gang_programs.o gang_programs.d
            gang_programs.oaccloops "${COURSE_DIRECTIVES_CXX}" -std=c++20 -fopenacc
            ${COURSE_OBSERVED_FLAGS}
    DEPENDS gang_programs.cpp programs.hpp "${compile}" offload-mark
    VERBATIM)

course_add_test(offload-device
                SOURCES gang_test.cpp host_test.cpp openacc_test.cpp openmp_test.cpp gang_programs.o
                LIBRARIES offload_test_programs offload::device gomp)
set_tests_properties(offload-device PROPERTIES ENVIRONMENT "${COURSE_OBSERVED_ENVIRONMENT}")
