// Small directive programs, right and wrong, for the grading device to judge.
#pragma once

#include <array>
#include <map>
#include <string>

using Program = void (*)(const int* in, int* out, int n);
using Programs = std::map<std::string, Program>;

namespace host {

Program program(const std::string& name);

}  // namespace host

namespace gangs {

using Sums = std::array<int, 5>;

Program program(const std::string& name);
// Each starts from 5.
Sums sum_in_five_ways(const int* in, int n);

}  // namespace gangs

namespace openmp {

void add_one(const int* in, int* out, int n);
void add_one_on_host(const int* in, int* out, int n);
void add_one_with_shape(const int* in, int* out, int n, int teams, int threads);
void add_one_in_chunks(const int* in, int* out, int n, int chunk);
void add_one_guided_downwards(const int* in, int* out, int n);
void add_one_with_memcpy(const int* in, int* out, int n);
void add_one_input_unmapped(const int* in, int* out, int n);
void add_one_input_not_sent(const int* in, int* out, int n);
void add_one_far_past_the_end(const int* in, int* out, int n);
void add_one_section_too_short(const int* in, int* out, int n);
void add_one_ordered(const int* in, int* out, int n);
void shift_twice_in_one_kernel(int* in, int* out, int n);

// Reverses 32 values through a buffer that one team shares.
void reverse(const int* in, int* out, bool with_barrier);

int sum_by_reduction(const int* in, int n);
int sum_by_atomics(const int* in, int n);
double sum_by_floating_point_atomics(const int* in, int n);
int sum_with_race(const int* in, int n);
int sum_reduced_only_within_teams(const int* in, int n);

bool runs_on_the_initial_device();
int read_device_memory_on_host();

}  // namespace openmp

namespace openacc {

enum class Wait { never, directive, polling };

// Doubles the values in queue 1, fetches them in `fetch_queue`, and returns the first.
int double_values(int* values, int n, int fetch_queue, bool join_queues, Wait wait);
void double_halves_in_two_queues(int* values, int n);
void double_and_free_early(int* values, int n);
void overwrite_while_sending(int* values, int n);
void enter(int* values, int n);
void leave(int* values, int n);

}  // namespace openacc
