# A script, which finds the checkout through this link.
file(MAKE_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/export" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/course-export"
     SYMBOLIC)
add_custom_target(course-export)
add_dependencies(course-export course-grade)  # It reads the points file.
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/init" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/course-init"
     SYMBOLIC)
add_custom_target(course-init)
