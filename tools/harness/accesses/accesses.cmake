# For models whose tests see each access to memory in an answer: see include/course/accesses.hpp.
include_guard(GLOBAL)

add_library(course_accesses STATIC
    "${CMAKE_CURRENT_LIST_DIR}/src/hooks.cpp" "${CMAKE_CURRENT_LIST_DIR}/src/races.cpp")
target_include_directories(course_accesses PUBLIC "${CMAKE_CURRENT_LIST_DIR}/include")
target_include_directories(course_accesses PRIVATE "${PROJECT_SOURCE_DIR}/tools/offload-device/include")
target_link_libraries(course_accesses PRIVATE course::warnings)

# For the answer. ThreadSanitizer's own library is not linked. Other compilers call other hooks.
set(COURSE_ACCESS_FLAGS "")
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    set(COURSE_ACCESS_FLAGS -fsanitize=thread --param=tsan-instrument-func-entry-exit=0 -Wno-tsan)
endif()
