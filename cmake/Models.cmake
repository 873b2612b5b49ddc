# A programming model says how its exercises are compiled, linked and run. Each has a folder in
# tools/harness/. The keywords are described in docs/writing-an-exercise.md.

# The usual end of a compile command. With the list of headers, the result can be cached.
set(COURSE_COMPILE -c {source} -o {object} -MD -MF {depfile})

# Both functions only record their arguments; add_exercise reads them back.
macro(course_parse_model model)
    get_property(recorded GLOBAL PROPERTY COURSE_MODEL_${model})
    cmake_parse_arguments(model "" "GROUP;MISSING" "EXTENSIONS;TEST_LIBRARIES;TEMPLATES"
                          ${recorded})
endmacro()

macro(course_parse_run model run)
    get_property(recorded GLOBAL PROPERTY COURSE_RUN_${model}_${run})
    cmake_parse_arguments(run "COMPILE_ONLY" "LABEL;GPU;MISSING;OPTIONAL;WARNINGS"
                          "COMPILE;LINK;LIBRARIES;ENVIRONMENT;LAUNCHER;DEPENDS;INPUTS;RUN_INPUTS;OUTPUTS"
                          ${recorded})
endmacro()

function(add_model model)
    set_property(GLOBAL PROPERTY COURSE_MODEL_${model} ${ARGN})
    course_parse_model(${model})
    if(model_UNPARSED_ARGUMENTS OR NOT model_EXTENSIONS)
        message(FATAL_ERROR "add_model(${model}) needs EXTENSIONS, and takes only known keywords")
    endif()
    course_json(json [[{"name": @model@, "extensions": @model_EXTENSIONS@, "templates": @model_TEMPLATES@}]]
                STRINGS model ARRAYS model_EXTENSIONS model_TEMPLATES)
    course_add_to_catalog(models "${json}")
endfunction()

function(add_model_run model run)
    set_property(GLOBAL APPEND PROPERTY COURSE_RUNS_${model} ${run})
    set_property(GLOBAL PROPERTY COURSE_RUN_${model}_${run} ${ARGN})
    course_parse_run(${model} ${run})
    if(run_UNPARSED_ARGUMENTS OR NOT run_LABEL OR NOT "${run_GPU}" MATCHES "^(NVIDIA|ANY|)$")
        message(FATAL_ERROR "add_model_run(${model} ${run}) needs a LABEL, takes only known "
                            "keywords, and GPU is followed by NVIDIA or ANY")
    endif()
endfunction()

# Sets student_flags, solution_flags and starter_flags for a compiler that takes `style` options.
# A starter leaves things unused for its gaps, so that alone is no warning there.
function(course_exercise_warnings style)
    set(student "")
    set(strict "")
    set(unused "")
    if(style STREQUAL "gcc")
        set(student -Wall -Wextra -Wno-unused-parameter)
        set(strict -Werror)
        set(unused -Wno-unused)
    elseif(style STREQUAL "nvcc")
        set(student -Xcompiler=-Wall,-Wextra,-Wno-unused-parameter)
        set(strict --Werror=all-warnings -Xcompiler=-Werror)
        set(unused --diag-suppress=177,550 -Xcompiler=-Wno-unused)
    endif()
    if(NOT COURSE_WERROR)
        set(strict "")
    endif()
    set(student_flags ${student} ${unused} PARENT_SCOPE)
    set(solution_flags ${student} ${strict} PARENT_SCOPE)
    set(starter_flags ${student} ${strict} ${unused} PARENT_SCOPE)
endfunction()
