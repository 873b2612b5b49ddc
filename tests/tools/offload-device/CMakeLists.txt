if(COURSE_DIRECTIVES_MISSING)
    course_add_skipped_test(offload-device "${COURSE_DIRECTIVES_MISSING}")
    return()
endif()

# The programs are compiled as a student's file is: the project's own sanitizers would clash.
add_library(offload_test_programs OBJECT openacc_programs.cpp openmp_programs.cpp)
target_compile_options(offload_test_programs PRIVATE
                       -fno-sanitize=all -fopenmp -fopenacc ${COURSE_OBSERVED_FLAGS})
target_link_libraries(offload_test_programs PRIVATE course::warnings)

course_add_test(offload-device SOURCES openacc_test.cpp openmp_test.cpp
                LIBRARIES offload_test_programs offload::device gomp)
set_tests_properties(offload-device PROPERTIES ENVIRONMENT "${COURSE_OBSERVED_ENVIRONMENT}")
