add_exercise(first-kernel MODEL cuda)
add_exercise(vector-add MODEL cuda)
add_exercise(round-trip MODEL cuda)
add_exercise(grid-stride MODEL cuda)
add_exercise(grayscale MODEL cuda LIBRARIES PNG::PNG)
add_exercise(matmul-grid MODEL cuda)
# The test makes up a second device.
add_exercise(device-query MODEL cuda LIBRARIES
    -Wl,--wrap=cudaDeviceGetAttribute -Wl,--wrap=cudaSetDevice
    -Wl,--wrap=cudaGetDeviceProperties -Wl,--wrap=cudaGetDeviceProperties_v2)
add_exercise(roofline MODEL cxx)
