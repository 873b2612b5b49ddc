// The tuned rung, as an answer to this exercise.
#include "../../../../solutions/02-memory-hierarchy/bank-conflicts/transpose-tuned.cu"
