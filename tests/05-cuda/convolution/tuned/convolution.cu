// The tuned rung, as an answer to this exercise.
#include "../../../../solutions/05-cuda/convolution/convolution-tuned.cu"
