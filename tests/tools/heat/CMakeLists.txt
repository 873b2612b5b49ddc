course_add_test(heat-parts SOURCES parts.cpp LIBRARIES heat_driver course_grading PNG::PNG
                LABELS heat)

# The launcher over a catalog of scripts, each of which fails in its own way.
add_executable(heat-mock-launcher mock_catalog.cpp)
target_link_libraries(heat-mock-launcher PRIVATE heat_launcher course::warnings)
set_target_properties(heat-mock-launcher PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

course_add_test(heat-command SOURCES command.cpp backends.cpp launcher.cpp
    LIBRARIES course_grading
    DEPENDS heat heat-mock-launcher heat-serial-cpu heat-openmp-cpu
    DEFINITIONS HEAT="$<TARGET_FILE:heat>" MOCK_LAUNCHER="$<TARGET_FILE:heat-mock-launcher>"
                MPIRUN="${MPIEXEC_EXECUTABLE}"
    ARGS "~[sim]~[gpu]~[directives]~[directives-gpu]~[opencl]~[opencl-gpu]~[mpi]~[mpi-sim]~[mpi-gpu]"
    LABELS heat)

# Each of these builds its back ends as a user's first run does, or says what it lacks.
foreach(part directives directives-gpu opencl opencl-gpu mpi mpi-sim mpi-gpu)
    add_test(NAME heat-with-${part} COMMAND heat-command "[${part}]")
    set_tests_properties(heat-with-${part} PROPERTIES ENVIRONMENT "${COURSE_MPI_ENVIRONMENT}"
                         SKIP_RETURN_CODE ${COURSE_SKIP_STATUS} TIMEOUT 900 LABELS heat)
endforeach()

if(TARGET warpsim)
    # With no GPU, the native cuda-tuned is still compiled: for Turing, the oldest that it promises.
    add_dependencies(heat-command
        heat-cuda-sim heat-cuda-tiled-sim heat-cuda-temporal-sim heat-cuda-tuned-sim heat-cuda-tuned-gpu)
    foreach(device sim gpu)
        add_test(NAME heat-on-${device} COMMAND heat-command "[${device}]")
        set_tests_properties(heat-on-${device} PROPERTIES
                             SKIP_RETURN_CODE ${COURSE_SKIP_STATUS} TIMEOUT 900 LABELS heat)
    endforeach()
else()
    course_add_skipped_test(heat-on-sim "${COURSE_CUDA_MISSING}")
    course_add_skipped_test(heat-on-gpu "${COURSE_CUDA_MISSING}")
endif()
