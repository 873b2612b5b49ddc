# One ctest for each test_NAME function in cases.sh.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cases.sh)
file(STRINGS cases.sh cases REGEX "^test_[a-z_]+\\(\\)")
list(TRANSFORM cases REPLACE "^test_([a-z_]+).*" "\\1")
foreach(case IN LISTS cases)
    string(REPLACE _ - name "setup/${case}")
    add_test(NAME ${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/cases.sh" ${case})
    set_tests_properties(${name} PROPERTIES
        LABELS setup SKIP_RETURN_CODE ${COURSE_SKIP_STATUS} TIMEOUT 120)
endforeach()
