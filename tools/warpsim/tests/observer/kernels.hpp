// The launches that this folder's tests watch. Each has two blocks of 64 threads.
#pragma once

// Reverses each block's 64 values through shared memory, and doubles the first 100 of the results.
void launch_reverse(const float* in, float* out);

// Each lane takes its neighbour's thread number. Then two barriers, the second for 64 threads.
void launch_neighbours(int* out);

// Each thread stores one value, and a barrier comes before the next one does.
void launch_take_turns(float* out);

// Stops at a store through a null pointer.
void launch_crash();

// The lines of kernels.cu that the events must name.
constexpr int line_of_load = 9;
constexpr int line_of_barrier = 10;
constexpr int line_of_store = 11;
