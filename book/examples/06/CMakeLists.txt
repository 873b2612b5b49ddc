foreach(name IN ITEMS first commands)
    add_example(${name}.cpp MISSING "${COURSE_OPENCL_MISSING}"
        OPTIONS ${COURSE_OPENCL_OPTIONS}
        LIBRARIES "${COURSE_OPENCL_LIBRARY}"
        ENVIRONMENT POCL_WORK_GROUP_SPECIALIZATION=0 ASAN_OPTIONS=detect_leaks=0)
endforeach()

# A driver would let a race through. Oclgrind reports it, but still exits with 0.
if(COURSE_OPENCL_MISSING OR NOT COURSE_OCLGRIND)
    course_add_skipped_test(example-06-oclgrind "needs oclgrind: run tools/setup/install opencl")
else()
    add_test(NAME example-06-oclgrind WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
        COMMAND "${COURSE_OCLGRIND}" --data-races --uninitialized --num-threads 1
                --build-options -cl-opt-disable $<TARGET_FILE:example-06-commands>)
    set_tests_properties(example-06-oclgrind PROPERTIES LABELS book TIMEOUT 300
        FAIL_REGULAR_EXPRESSION "Kernel: "
        ENVIRONMENT "LC_ALL=C;ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0")
endif()
