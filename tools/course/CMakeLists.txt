# This code waits for compilers, and every student waits for it to compile: so no optimisation.
add_compile_options(-O0)

add_executable(course-runner runner.cpp)
target_link_libraries(course-runner PRIVATE course::core course::warnings)

add_executable(course
    background_check.cpp check.cpp doctor.cpp editor.cpp list.cpp main.cpp new.cpp notes.cpp
    picker.cpp progress.cpp route.cpp run.cpp saves.cpp study.cpp terminal.cpp verify.cpp watch.cpp)
# Two units, which compile side by side: CLI11's, and the rest.
course_unity_build(course)
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(course PRIVATE
    course::core CLI11::CLI11 nlohmann_json::nlohmann_json course::warnings)
target_compile_definitions(course PRIVATE COURSE_VERSION="${PROJECT_VERSION}")
target_include_directories(course PRIVATE ../warpsim/include)
