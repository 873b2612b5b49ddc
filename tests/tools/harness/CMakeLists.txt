# The harness itself. The exercises' mistakes cover the rest of it.
if(COURSE_CUDA_MISSING)
    course_add_skipped_test(cuda-floors "${COURSE_CUDA_MISSING}")
else()
    course_add_test(cuda-floors SOURCES cuda_floors_test.cpp
                    LIBRARIES course::cuda course::cuda_sim course::support)
endif()

if(COURSE_OPENCL_MISSING)
    course_add_skipped_test(opencl-support "${COURSE_OPENCL_MISSING}")
    return()
endif()
course_add_test(opencl-support SOURCES test.cpp LIBRARIES course::opencl)

# Both of these end the process with a message, so each has a run of its own.
add_test(NAME opencl-no-platform COMMAND opencl-support "[.device]")
file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/no-vendors")
set_tests_properties(opencl-no-platform PROPERTIES
    ENVIRONMENT "OCL_ICD_VENDORS=${CMAKE_CURRENT_BINARY_DIR}/no-vendors/;OCL_ICD_FILENAMES="
    PASS_REGULAR_EXPRESSION "skipped: needs an OpenCL platform.*install pocl-opencl-icd")

add_test(NAME opencl-unknown-device COMMAND opencl-support "[.device]")
set_tests_properties(opencl-unknown-device PROPERTIES
    ENVIRONMENT "COURSE_OPENCL_DEVICE=Abacus"
    SKIP_REGULAR_EXPRESSION "skipped: "
    PASS_REGULAR_EXPRESSION "COURSE_OPENCL_DEVICE is 'Abacus'")

if(TARGET course_oclgrind_plugin)
    add_dependencies(opencl-support course_oclgrind_plugin)
    add_test(NAME opencl-floors
             COMMAND ${COURSE_OCLGRIND_LAUNCHER} $<TARGET_FILE:opencl-support> "[.oclgrind]")
    set_tests_properties(opencl-floors PROPERTIES ENVIRONMENT "${COURSE_OCLGRIND_ENVIRONMENT}")
else()
    course_add_skipped_test(opencl-floors "needs oclgrind and liboclgrind-dev")
endif()
