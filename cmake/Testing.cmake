# Catch2 tests of the project's own tools.

set(COURSE_SKIP_STATUS 77)

# Makes `target` compile against Catch2 and the test support, with their precompiled header.
function(course_use_catch target)
    target_link_libraries(${target} PRIVATE course::catch course::warnings)
    target_precompile_headers(${target} REUSE_FROM course_pch)
endfunction()

# course_add_test(NAME SOURCES file... [LIBRARIES target...] [DEPENDS target...]
#                 [DEFINITIONS name=value...] [ARGS argument...] [TIMEOUT seconds] [LABELS label...])
# A Catch2 program, run by one ctest of the same name.
function(course_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" TIMEOUT
                          "SOURCES;LIBRARIES;DEPENDS;DEFINITIONS;ARGS;LABELS")
    if(NOT arg_TIMEOUT)
        set(arg_TIMEOUT 900)
    endif()
    add_executable(${name} ${arg_SOURCES})
    course_use_catch(${name})
    course_unity_build(${name})
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} Catch2::Catch2WithMain)
    target_link_options(${name} PRIVATE ${COURSE_FAST_LINKER})
    target_compile_definitions(${name} PRIVATE ${arg_DEFINITIONS})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    if(arg_DEPENDS)
        add_dependencies(${name} ${arg_DEPENDS})
    endif()
    add_test(NAME ${name} COMMAND ${name} ${arg_ARGS})
    set_tests_properties(${name} PROPERTIES
        SKIP_RETURN_CODE ${COURSE_SKIP_STATUS} TIMEOUT ${arg_TIMEOUT} LABELS "${arg_LABELS}")
endfunction()

# Stands in for tests that this machine cannot build, so that ctest shows the hole.
function(course_add_skipped_test name reason)
    add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" -E echo "skipped: ${reason}")
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "skipped: ")
endfunction()

# Stands in for a program that this machine cannot build, so that asking for it says why.
function(course_add_missing_program name reason)
    add_custom_target(${name} COMMAND "${CMAKE_COMMAND}" -E echo "${reason}"
                      COMMAND "${CMAKE_COMMAND}" -E false VERBATIM)
endfunction()

# Runs hidden cases of the Catch2 program `program` as a test of their own, which can be a skip.
function(course_add_hidden_test name program)
    add_test(NAME ${name} COMMAND ${program} ${ARGN})
    set_tests_properties(${name} PROPERTIES
                         SKIP_RETURN_CODE ${COURSE_SKIP_STATUS} TIMEOUT 1800 LABELS course)
endfunction()
