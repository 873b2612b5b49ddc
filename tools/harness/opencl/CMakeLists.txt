# What OpenCL tests share: the device, checked runs, and Oclgrind's findings in plain words.
add_library(course_opencl STATIC
    src/buffers.cpp src/device.cpp src/messages.cpp src/quiet_build.cpp src/run.cpp
    src/status.cpp src/tracer.cpp)
add_library(course::opencl ALIAS course_opencl)
course_use_catch(course_opencl)
course_unity_build(course_opencl)
target_include_directories(course_opencl PUBLIC include)
target_include_directories(course_opencl SYSTEM PUBLIC "${COURSE_OPENCL_INCLUDE_DIR}")
target_compile_definitions(course_opencl PUBLIC ${COURSE_OPENCL_DEFINITIONS})
target_link_libraries(course_opencl PUBLIC course::support "${COURSE_OPENCL_LIBRARY}" ${CMAKE_DL_LIBS}
                      PRIVATE course::system)

# The linker sends these calls to the __wrap_ functions in src/.
foreach(call IN ITEMS clEnqueueNDRangeKernel clEnqueueReadBuffer clEnqueueWriteBuffer
                      clEnqueueMapBuffer clEnqueueMarkerWithWaitList clEnqueueBarrierWithWaitList
                      clFinish clWaitForEvents clCreateBuffer clBuildProgram)
    target_link_options(course_opencl INTERFACE -Wl,--wrap=${call})
endforeach()
