add_exercise(thrust MODEL cccl)
add_exercise(cub MODEL cccl)
add_exercise(cublas MODEL cublas OPTIONAL)
add_exercise(stdpar MODEL stdpar)
add_exercise(kokkos MODEL kokkos OPTIONAL)
# The part of the test that speaks SYCL is compiled with the answer, by the SYCL compiler.
add_exercise(sycl MODEL sycl OPTIONAL TIME_LIMIT 60
    COMPILE_OPTIONS -include "${PROJECT_SOURCE_DIR}/tests/07-portability/sycl/harness.inl")
add_exercise(port-cpu-loop MODEL cuda)
add_exercise(port-to-hip MODEL hip INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/tools/harness")
add_exercise(port-to-opencl MODEL opencl OPTIONAL)
