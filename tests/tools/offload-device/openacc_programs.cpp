#include "programs.hpp"

// As in <openacc.h>, which lies in GCC's own folder, where clang-tidy does not look.
extern "C" int acc_async_test_all() noexcept;

namespace openacc {

void enter([[maybe_unused]] int* values, [[maybe_unused]] int n) {
#pragma acc enter data copyin(values[0:n])
}

void leave([[maybe_unused]] int* values, [[maybe_unused]] int n) {
#pragma acc wait
#pragma acc exit data delete(values[0:n])
}

int double_values(int* values, int n, [[maybe_unused]] int fetch_queue, bool join_queues,
                  Wait wait) {
    enter(values, n);
#pragma acc parallel loop present(values[0:n]) async(1)
    for (int i = 0; i < n; ++i) values[i] *= 2;
    if (join_queues) {
#pragma acc wait(1) async(fetch_queue)
    }
#pragma acc update self(values[0:n]) async(fetch_queue)
    if (wait == Wait::directive) {
#pragma acc wait(fetch_queue)
    }
    while (wait == Wait::polling && acc_async_test_all() == 0) {
    }
    const int first = values[0];
    leave(values, n);
    return first;
}

void double_halves_in_two_queues(int* values, int n) {
    enter(values, n);
    for (int half = 0; half < 2; ++half) {
        const int first = half * (n / 2);
#pragma acc parallel loop present(values[0:n]) async(half)
        for (int i = first; i < first + n / 2; ++i) values[i] *= 2;
#pragma acc update self(values[first:n / 2]) async(half)
    }
    leave(values, n);
}

void double_and_free_early(int* values, int n) {
    enter(values, n);
#pragma acc parallel loop present(values[0:n]) async(1)
    for (int i = 0; i < n; ++i) values[i] *= 2;
#pragma acc exit data delete(values[0:n])
#pragma acc wait
}

void overwrite_while_sending(int* values, int n) {
    enter(values, n);
#pragma acc update device(values[0:n]) async(1)
    values[0] = 0;
    leave(values, n);
}

}  // namespace openacc
