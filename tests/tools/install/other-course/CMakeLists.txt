# Another course, which uses warpsim. With REPOSITORY it fetches it; without, it finds it installed.
cmake_minimum_required(VERSION 3.25)
project(OtherCourse LANGUAGES CXX)

if(REPOSITORY)
    include(FetchContent)
    FetchContent_Declare(warpsim GIT_REPOSITORY "${REPOSITORY}" GIT_TAG main ${FETCH_OPTIONS})
    FetchContent_MakeAvailable(warpsim)
else()
    find_package(warpsim 0.1 REQUIRED)
endif()

add_library(settings INTERFACE)
target_include_directories(settings INTERFACE include)

warpsim_add_executable(counted main.cpp reverse.cu NO_DEBUG_PASS NVCC_OPTIONS -DWITH_BARRIER)
target_link_libraries(counted PRIVATE settings)
target_compile_definitions(counted PRIVATE PRINT_REPORT)

warpsim_add_executable(racy main.cpp reverse.cu)
target_link_libraries(racy PRIVATE settings)
