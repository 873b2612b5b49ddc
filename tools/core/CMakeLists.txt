add_compile_options(-O0)
add_library(course_grading STATIC
    grading/drift.cpp grading/edit.cpp grading/gate.cpp grading/gpu_checks.cpp grading/grader.cpp
    grading/recipe.cpp grading/source_text.cpp grading/test_events.cpp grading/verdict.cpp
    system/colour.cpp system/files.cpp system/gpu.cpp system/process.cpp system/text.cpp system/timings.cpp)
target_include_directories(course_grading PUBLIC .)
target_link_libraries(course_grading PUBLIC fmt::fmt
                      PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS} course::warnings)
if(CUDAToolkit_FOUND)
    set_source_files_properties(system/gpu.cpp PROPERTIES
                                COMPILE_DEFINITIONS COURSE_CUDA_MAJOR=${CUDAToolkit_VERSION_MAJOR})
endif()

