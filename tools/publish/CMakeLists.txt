# The book and the slides are never part of `all`, so everything else builds without TeX.
file(MAKE_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
foreach(kind book slides)
    set(link "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/course-${kind}")
    file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/publish" "${link}" SYMBOLIC)
    add_custom_target(course-${kind})
    add_custom_target(${kind} COMMAND "${link}" USES_TERMINAL VERBATIM)
endforeach()
