# These scripts need no build. ./course runs them where they are.
file(MAKE_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
foreach(name export init)
    file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${name}"
         "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/course-${name}" SYMBOLIC)
    add_custom_target(course-${name})
endforeach()
