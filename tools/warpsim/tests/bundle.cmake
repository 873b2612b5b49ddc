# write_bundle(NAME SOURCE...)
# nvcc spends most of its time on headers, so small programs are compiled as one. This writes
# NAME.cu, which holds each source in a namespace of its own, and links each program's name to the
# executable NAME. The name that it is started by decides which main() runs.
function(write_bundle name)
    set(headers "#include <cstring>")
    set(bodies "")
    set(calls "")
    foreach(source IN LISTS ARGN)
        cmake_path(GET source STEM program)
        file(STRINGS "${source}" includes REGEX "^#include ")
        list(APPEND headers ${includes})
        string(APPEND bodies "namespace ${program}_cu {\n#include \"${source}\"\n}\n#undef CHECK\n")
        string(APPEND calls "    if (strcmp(name, \"${program}\") == 0) return ${program}_cu::main();\n")
        file(CREATE_LINK ${name} "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${program}" SYMBOLIC)
    endforeach()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
    list(REMOVE_DUPLICATES headers)
    list(JOIN headers "\n" headers)
    file(CONFIGURE OUTPUT ${name}.cu @ONLY CONTENT [[
@headers@
@bodies@
int main(int, char** argv) {
    const char* name = basename(argv[0]);
@calls@    fprintf(stderr, "@name@ holds no program named %s\n", name);
    return 2;
}
]])
endfunction()
