#include <cstddef>
#include <cstring>

#include "programs.hpp"

// As in <omp.h>, which lies in GCC's own folder, where clang-tidy does not look.
extern "C" {
int omp_get_thread_num() noexcept;
int omp_is_initial_device() noexcept;
void* omp_target_alloc(std::size_t bytes, int device) noexcept;
void omp_target_free(void* memory, int device) noexcept;
}

namespace openmp {

void add_one(const int* in, int* out, int n) {
#pragma omp target teams distribute parallel for map(to: in[0:n]) map(from: out[0:n])
    for (int i = 0; i < n; ++i) out[i] = in[i] + 1;
}

void add_one_on_host(const int* in, int* out, int n) {
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < n; ++i) out[i] = in[i] + 1;
}

void add_one_with_shape(const int* in, int* out, int n, int teams, int threads) {
#pragma omp target teams distribute parallel for num_teams(teams) num_threads(threads) \
    map(to: in[0:n]) map(from: out[0:n])
    for (int i = 0; i < n; ++i) out[i] = in[i] + 1;
}

void add_one_in_chunks(const int* in, int* out, int n, int chunk) {
#pragma omp target teams distribute parallel for schedule(dynamic, chunk) map(to: in[0:n]) \
    map(from: out[0:n])
    for (int i = 0; i < n; ++i) out[i] = in[i] + 1;
}

void add_one_guided_downwards(const int* in, int* out, int n) {
#pragma omp target parallel for schedule(guided) map(to: in[0:n]) map(from: out[0:n])
    for (auto i = static_cast<std::size_t>(n); i > 0; --i) out[i - 1] = in[i - 1] + 1;
}

void add_one_with_memcpy(const int* in, int* out, int n) {
#pragma omp target map(to: in[0:n]) map(from: out[0:n])
    {
        std::memcpy(out, in, static_cast<std::size_t>(n) * sizeof(int));
        for (int i = 0; i < n; ++i) ++out[i];
    }
}

void add_one_input_unmapped(const int* in, int* out, int n) {
#pragma omp target teams distribute parallel for map(from: out[0:n])
    for (int i = 0; i < n; ++i) out[i] = in[i] + 1;
}

void add_one_input_not_sent(const int* in, int* out, int n) {
#pragma omp target teams distribute parallel for map(alloc: in[0:n]) map(from: out[0:n])
    for (int i = 0; i < n; ++i) out[i] = in[i] + 1;
}

void add_one_far_past_the_end(const int* in, int* out, int n) {
#pragma omp target teams distribute parallel for map(to: in[0:n]) map(from: out[0:n])
    for (int i = 0; i < n; ++i) out[i + 10 * n] = in[i] + 1;
}

void add_one_section_too_short(const int* in, int* out, int n) {
#pragma omp target teams distribute parallel for map(to: in[0:n - 1]) map(tofrom: out[0:n])
    for (int i = 0; i < n; ++i) out[i] = in[i] + 1;
}

void add_one_ordered(const int* in, int* out, int n) {
#pragma omp target parallel for ordered map(to: in[0:n]) map(from: out[0:n])
    for (int i = 0; i < n; ++i) out[i] = in[i] + 1;
}

void shift_twice_in_one_kernel(int* in, int* out, int n) {
#pragma omp target teams map(to: in[0:n]) map(tofrom: out[0:n])
    for (int step = 0; step < 2; ++step) {
        const int* const from = step == 0 ? in : out;
        int* const to = step == 0 ? out : in;
#pragma omp distribute parallel for
        for (int i = 1; i < n; ++i) to[i] = from[i - 1];
    }
}

void reverse(const int* in, int* out, bool with_barrier) {
#pragma omp target map(to: in[0:32]) map(from: out[0:32])
    {
        int buffer[32] = {};
#pragma omp parallel num_threads(32)
        {
            const int thread = omp_get_thread_num();
            buffer[thread] = in[thread];
            if (with_barrier) {
#pragma omp barrier
            }
            out[thread] = buffer[31 - thread];
        }
    }
}

int sum_by_reduction(const int* in, int n) {
    int sum = 0;
#pragma omp target teams distribute parallel for map(to: in[0:n]) reduction(+: sum)
    for (int i = 0; i < n; ++i) sum += in[i];
    return sum;
}

int sum_by_atomics(const int* in, int n) {
    int sum = 0;
#pragma omp target teams distribute parallel for map(to: in[0:n]) map(tofrom: sum)
    for (int i = 0; i < n; ++i) {
#pragma omp atomic
        sum += in[i];
    }
    return sum;
}

double sum_by_floating_point_atomics(const int* in, int n) {
    double sum = 0;
#pragma omp target teams distribute parallel for map(to: in[0:n]) map(tofrom: sum)
    for (int i = 0; i < n; ++i) {
#pragma omp atomic
        sum += in[i];
    }
    return sum;
}

int sum_with_race(const int* in, int n) {
    int sum = 0;
#pragma omp target teams distribute parallel for map(to: in[0:n]) map(tofrom: sum)
    for (int i = 0; i < n; ++i) sum += in[i];
    return sum;
}

int sum_reduced_only_within_teams(const int* in, int n) {
    int sum = 0;
#pragma omp target teams distribute map(to: in[0:n]) map(tofrom: sum)
    for (int half = 0; half < 2; ++half) {
        int part = 0;
#pragma omp parallel for reduction(+: part)
        for (int i = half; i < n; i += 2) part += in[i];
        sum += part;
    }
    return sum;
}

bool runs_on_the_initial_device() {
    int initial = 1;
#pragma omp target map(from: initial)
    initial = omp_is_initial_device();
    return initial != 0;
}

int read_device_memory_on_host() {
    auto* const memory = static_cast<int*>(omp_target_alloc(sizeof(int), 0));
    const int value = *memory;
    omp_target_free(memory, 0);
    return value;
}

}  // namespace openmp
