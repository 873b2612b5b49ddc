// The tuned rung, as an answer to this exercise.
#include "../../../../solutions/05-cuda/matmul-registers/matmul-tuned.cu"
