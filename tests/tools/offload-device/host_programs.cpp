// OpenMP on the host. Each program takes the fixture's two arrays.
#include <atomic>
#include <cstdint>
#include <mutex>
#include <vector>

#include "programs.hpp"

// As in <omp.h>, which lies in GCC's own folder, where clang-tidy does not look.
extern "C" {
int omp_get_thread_num() noexcept;
void omp_init_lock(void* lock) noexcept;
void omp_set_lock(void* lock) noexcept;
void omp_unset_lock(void* lock) noexcept;
}

namespace host {
namespace {

constexpr int width = 100;
constexpr int known_length = 10000;

void schedules(const int* in, int* out, int n) {
#pragma omp parallel num_threads(4)
    {
#pragma omp for schedule(runtime)
        for (int i = 0; i < n; ++i) out[i] = in[i];
#pragma omp for simd schedule(monotonic : dynamic, 7)
        for (int i = n - 1; i >= 0; --i) out[i] += 2;
    }
#pragma omp parallel for schedule(guided) num_threads(4)
    for (int i = 0; i < known_length; ++i) --out[i];
}

void sections(const int* in, int* out, int n) {
#pragma omp parallel sections num_threads(4)
    {
#pragma omp section
        for (int i = 0; i < n / 2; ++i) out[i] = in[i] + 1;
#pragma omp section
        for (int i = n / 2; i < n; ++i) out[i] = in[i] + 1;
    }
}

void single_and_master(const int* in, int* out, int n) {
    int shared = 0;
#pragma omp parallel num_threads(4)
    {
        int own = 0;
#pragma omp single copyprivate(own)
        own = 3;
#pragma omp master
        shared = -2;
#pragma omp barrier
#pragma omp for
        for (int i = 0; i < n; ++i) out[i] = in[i] + own + shared;
    }
}

void heap_scratch(const int* in, int* out, int n) {
#pragma omp parallel for num_threads(4)
    for (int row = 0; row < n; row += width) {
        std::vector<int> scratch(width);
        for (int j = 0; j < width; ++j) scratch[j] = in[row + j] + 1;
        for (int j = 0; j < width; ++j) out[row + j] = scratch[j];
    }
}

void locks(const int* in, int* out, int n) {
    std::uint64_t lock = 0;
    omp_init_lock(&lock);
    std::mutex mutex;
    int rows = 0;
    int cells = 0;
    long sum = 0;
#pragma omp parallel for num_threads(4) reduction(+: sum)
    for (int row = 0; row < n; row += width) {
        for (int j = row; j < row + width; ++j) sum += out[j] = in[j] + 1;
        omp_set_lock(&lock);
        ++rows;
        omp_unset_lock(&lock);
        const std::scoped_lock guard(mutex);
        cells += width;
    }
    if (cells != rows * width || sum == 0) out[0] = -1;
}

void tasks(const int* in, int* out, int n) {
#pragma omp parallel num_threads(4)
#pragma omp single
#pragma omp taskloop
    for (int i = 0; i < n; ++i) out[i] = in[i] + 1;
}

void thread_local_scratch(const int* in, int* out, int n) {
    thread_local int scratch[2];
#pragma omp parallel for num_threads(4)
    for (int i = 0; i < n; ++i) {
        scratch[i % 2] = in[i];
        out[i] = scratch[in[i] % 2] + 1;
    }
}

// One thread writes `out` and then raises a flag, for which the other waits.
void signal(const int* in, int* out, int n, int sender) {
    std::atomic<bool> ready = false;
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == sender) {
        for (int i = 0; i < n; ++i) out[i] = in[i];
        ready = true;
    } else {
        while (!ready) {
        }
        for (int i = 0; i < n; ++i) ++out[i];
    }
}

void shared_index(const int* in, int* out, int n) {
    int j = 0;
#pragma omp parallel for num_threads(4)
    for (int row = 0; row < n; row += width) {
        for (j = 0; j < width; ++j) out[row + j] = in[row + j] + 1;
    }
}

void shared_buffer(const int* in, int* out, int n) {
    std::vector<int> scratch(width);
#pragma omp parallel for num_threads(4)
    for (int row = 0; row < n; row += width) {
        for (int j = 0; j < width; ++j) scratch[j] = in[row + j] + 1;
        for (int j = 0; j < width; ++j) out[row + j] = scratch[j];
    }
}

void no_barrier(const int* in, int* out, int n) {
#pragma omp parallel num_threads(4)
    {
#pragma omp for nowait schedule(dynamic)
        for (int i = 0; i < n; ++i) out[i] = in[i];
#pragma omp for
        for (int i = 0; i < n; ++i) out[i] += 1;
    }
}

}  // namespace

Program program(const std::string& name) {
    const Programs all = {
        {"schedules", schedules},
        {"sections", sections},
        {"single and master", single_and_master},
        {"heap scratch", heap_scratch},
        {"locks", locks},
        {"tasks", tasks},
        {"thread_local scratch", thread_local_scratch},
        {"signal from thread 0", [](const int* in, int* out, int n) { signal(in, out, n, 0); }},
        {"signal from thread 1", [](const int* in, int* out, int n) { signal(in, out, n, 1); }},
        {"shared index", shared_index},
        {"shared buffer", shared_buffer},
        {"no barrier", no_barrier}};
    return all.at(name);
}

}  // namespace host
