course_add_test(heat-parts SOURCES parts.cpp LIBRARIES heat_driver course::core PNG::PNG
                LABELS heat)

course_add_test(heat-command SOURCES command.cpp backends.cpp launcher.cpp
    LIBRARIES course::core
    DEPENDS heat heat-serial-cpu heat-openmp-cpu
    DEFINITIONS MPIRUN="${MPIEXEC_EXECUTABLE}"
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
    add_dependencies(heat-command heat-cuda-tuned-gpu warpsim_estimate)
    add_test(NAME heat-for-turing COMMAND heat --build-into turing --backend cuda-tuned --device gpu)
    set_tests_properties(heat-for-turing PROPERTIES LABELS heat)
    foreach(device sim gpu)
        add_test(NAME heat-on-${device} COMMAND heat-command "[${device}]")
        set_tests_properties(heat-on-${device} PROPERTIES
                             SKIP_RETURN_CODE ${COURSE_SKIP_STATUS} TIMEOUT 900 LABELS heat)
    endforeach()
else()
    course_add_skipped_test(heat-on-sim "${COURSE_CUDA_MISSING}")
    course_add_skipped_test(heat-on-gpu "${COURSE_CUDA_MISSING}")
endif()
