add_exercise(device-memory MODEL cuda)
add_exercise(error-handling MODEL cuda)
add_exercise(unified-memory MODEL cuda)
add_exercise(streams MODEL cuda)
add_exercise(events MODEL cuda LIBRARIES -Wl,--wrap=cudaEventElapsedTime)
# The test counts these calls.
add_exercise(graphs MODEL cuda LIBRARIES
    -Wl,--wrap=cudaGraphInstantiate -Wl,--wrap=cudaGraphInstantiateWithFlags
    -Wl,--wrap=cudaGraphDestroy -Wl,--wrap=cudaGraphExecDestroy)
add_exercise(dynamic-parallelism MODEL cuda-rdc OPTIONAL LIBRARIES
    -Wl,--wrap=cudaMemcpy -Wl,--wrap=cudaMemcpyAsync)
add_exercise(histogram MODEL cuda)
add_exercise(convolution MODEL cuda)
add_exercise(scan MODEL cuda)
add_exercise(spmv MODEL cuda)
add_exercise(summation MODEL cuda)
add_exercise(matmul-registers MODEL cuda OPTIONAL)
add_exercise(bug-hunt MODEL cuda)
