add_exercise(heat-serial MODEL cxx)
add_exercise(heat-openmp MODEL openmp
    TEST_SOURCES "${PROJECT_SOURCE_DIR}/tests/08-stencil/heat-openmp/first_stores.cpp"
    ENVIRONMENT OMP_THREAD_LIMIT=64)
add_exercise(heat-omp-target MODEL omp-target)
add_exercise(heat-openacc MODEL openacc)
add_exercise(heat-cuda MODEL cuda TIME_LIMIT 60)
add_exercise(heat-cuda-tiled MODEL cuda TIME_LIMIT 60)
add_exercise(heat-cuda-temporal MODEL cuda TIME_LIMIT 120)
add_exercise(heat-opencl MODEL opencl TIME_LIMIT 60)
add_exercise(heat-mpi MODEL mpi TIME_LIMIT 90)
