# This code waits for compilers, and every student waits for it to compile: so no optimisation.
add_compile_options(-O0)

add_executable(course-runner runner.cpp)
target_link_libraries(course-runner PRIVATE course_grading course::warnings)

add_executable(course
    background_check.cpp check.cpp doctor.cpp editor.cpp list.cpp main.cpp
    notes.cpp picker.cpp progress.cpp route.cpp run.cpp saves.cpp
    study.cpp terminal.cpp verify.cpp watch.cpp workspace.cpp
    ../core/system/opencl_devices.cpp)
# Most of a file's time goes on the same headers. So there are two units: CLI11's, and the rest.
set_target_properties(course PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
list(JOIN CUDAToolkit_INCLUDE_DIRS "\\n" cuda_includes)
target_compile_definitions(course PRIVATE COURSE_CUDA_INCLUDES="${cuda_includes}")
target_link_libraries(course PRIVATE
    course_grading CLI11::CLI11 nlohmann_json::nlohmann_json course::warnings)
target_compile_definitions(course PRIVATE COURSE_VERSION="${PROJECT_VERSION}")
target_include_directories(course PRIVATE ../warpsim/include)
