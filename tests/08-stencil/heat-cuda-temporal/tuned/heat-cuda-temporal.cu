// The tuned rung, as an answer to this exercise.
#define solve_cuda_tuned solve_cuda_temporal
#include "../../../../solutions/08-stencil/heat-cuda-temporal/heat-cuda-tuned.cu"
