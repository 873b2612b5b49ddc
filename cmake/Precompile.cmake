include_guard()

# For models whose answers spend most of their compile time in one header. Makes `target`, which
# precompiles `header` with the command in the variable `command`, and adds it to that command.
function(course_precompile target command folder header)
    set(stub "${PROJECT_BINARY_DIR}/precompiled/${target}.hpp")
    file(CONFIGURE OUTPUT "${stub}" CONTENT "#include <${header}>\n")
    add_custom_command(OUTPUT "${stub}.gch" VERBATIM
        COMMAND ${${command}} -x c++-header "${stub}" -o "${stub}.gch" -MD -MF "${stub}.d"
        DEPENDS "${stub}" "${folder}/${header}" DEPFILE "${stub}.d"
        COMMENT "Precompiling ${header}")
    add_custom_target(${target} DEPENDS "${stub}.gch")
    # An answer's depfile then lists the headers inside the precompiled one too.
    set(${command} ${${command}} -include "${stub}" -fpch-deps PARENT_SCOPE)
endfunction()
