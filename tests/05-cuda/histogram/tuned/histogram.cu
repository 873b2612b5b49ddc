// The tuned rung, as an answer to this exercise.
#include "../../../../solutions/05-cuda/histogram/histogram-tuned.cu"
