foreach(part reading charts command)
    add_test(NAME plot/${part} COMMAND "${PROJECT_SOURCE_DIR}/tools/plot/with-matplotlib"
                                       "${CMAKE_CURRENT_SOURCE_DIR}/test_${part}.py")
    set_tests_properties(plot/${part} PROPERTIES
        LABELS plot SKIP_RETURN_CODE ${COURSE_SKIP_STATUS} TIMEOUT 600
        ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tools/plot")
endforeach()
