# Tests of shell scripts, written for bats.
include_guard(GLOBAL)

find_program(COURSE_BATS bats)

# course_add_bats_tests(PREFIX FILE [TIMEOUT seconds] [ENVIRONMENT name=value...] [MISSING reason])
# Adds the ctest PREFIX/two-words, with the label PREFIX, for each `@test "two words" {` in FILE.
# A test finds the build folder in $COURSE_BUILD_DIR. The tests are skipped if bats is absent or
# the MISSING reason is not empty.
function(course_add_bats_tests prefix file)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "TIMEOUT;MISSING" ENVIRONMENT)
    if(NOT arg_TIMEOUT)
        set(arg_TIMEOUT 120)
    endif()
    if(NOT COURSE_BATS)
        set(arg_MISSING "needs bats: run tools/setup/install test")
    endif()
    list(PREPEND arg_ENVIRONMENT "COURSE_BUILD_DIR=${PROJECT_BINARY_DIR}")
    cmake_path(ABSOLUTE_PATH file)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")

    file(STRINGS "${file}" declarations ENCODING UTF-8 REGEX "^ *@test")
    foreach(declaration IN LISTS declarations)
        # bats selects a test by a regular expression, so a name must have no special characters.
        if(NOT declaration MATCHES "^@test \"([-A-Za-z0-9_ ]+)\" {$")
            message(FATAL_ERROR "${file}: '${declaration}' must have the form @test \"NAME\" {, "
                                "with only letters, digits, spaces, - and _ in NAME")
        endif()
        set(title "${CMAKE_MATCH_1}")
        string(REPLACE " " - name "${prefix}/${title}")
        if(arg_MISSING)
            course_add_skipped_test(${name} "${arg_MISSING}")
        else()
            add_test(NAME ${name} COMMAND "${COURSE_BATS}" --tap --print-output-on-failure
                                          --filter "^${title}$" "${file}")
            set_tests_properties(${name} PROPERTIES
                TIMEOUT ${arg_TIMEOUT} ENVIRONMENT "${arg_ENVIRONMENT}"
                SKIP_REGULAR_EXPRESSION "\nok 1 ${title} # skip"
                FAIL_REGULAR_EXPRESSION "^1\\.\\.0")
        endif()
        set_tests_properties(${name} PROPERTIES LABELS ${prefix})
    endforeach()
endfunction()
