// OpenACC kernels that are compiled with marks. Each takes the fixture's two arrays.
#include <algorithm>

#include "programs.hpp"

namespace gangs {
namespace {

constexpr int width = 100;

#pragma acc routine vector
[[gnu::noinline]] void add_one_to_row(const int* in, int* out) {
#pragma acc loop vector
    for (int j = 0; j < width; ++j) out[j] = in[j] + 1;
}

template <typename T>
void add(const T* in, T* out, int n, T amount) {
#pragma acc parallel loop copyin(in[0:n]) copyout(out[0:n])
    for (int i = 0; i < n; ++i) out[i] = in[i] + amount;
}

void plain(const int* in, int* out, int n) { add(in, out, n, 1); }

void three_levels(const int* in, int* out, int n) {
#pragma acc parallel copyin(in[0:n]) copyout(out[0:n])
#pragma acc loop gang
    for (int block = 0; block < n; block += 10 * width)
#pragma acc loop worker
        for (int row = block; row < block + 10 * width; row += width)
#pragma acc loop vector
            for (int j = 0; j < width; ++j) out[row + j] = in[row + j] + 1;
}

void collapsed(const int* in, int* out, int n) {
#pragma acc parallel loop copyin(in[0:n]) copyout(out[0:n]) collapse(2)
    for (int row = 0; row < n / width; ++row) {
        for (int j = width - 1; j >= 0; --j) out[row * width + j] = in[row * width + j] + 1;
    }
}

void tiled(const int* in, int* out, int n) {
#pragma acc parallel loop tile(8, 16) copyin(in[0:n]) copyout(out[0:n])
    for (int row = 0; row < n / width; ++row) {
        for (int j = 0; j < width; ++j) out[row * width + j] = in[row * width + j] + 1;
    }
}

#define EACH_ROW _Pragma("acc loop gang") for (int row = 0; row < n; row += width)
#define EACH_COLUMN _Pragma("acc loop vector") for (int j = 0; j < width; ++j)

void from_macros(const int* in, int* out, int n) {
#pragma acc parallel copyin(in[0:n]) copyout(out[0:n])
    EACH_ROW EACH_COLUMN out[row + j] = in[row + j] + 1;
}

void in_a_routine(const int* in, int* out, int n) {
#pragma acc parallel loop gang copyin(in[0:n]) copyout(out[0:n]) async
    for (int row = 0; row < n; row += width) add_one_to_row(in + row, out + row);
#pragma acc wait
}

void private_scratch(const int* in, int* out, int n) {
    int scratch[2];
    int value = 0;  // Each iteration writes these two before it reads them.
    int k = 0;
#pragma acc parallel loop gang vector private(scratch) copyin(in[0:n]) copyout(out[0:n])
    for (int i = 0; i < n; ++i) {
        value = 0;
        scratch[i % 2] = in[i];
        scratch[1 - i % 2] = 1;
        for (k = 0; k < 2; k++) value += scratch[k];
        out[i] = value;
        if (value > 0) continue;
        out[i] = -1;
    }
}

struct Pair {
    int first;
    int second;
    [[gnu::noinline]] void operator+=(int amount) { first += amount; }
};

[[gnu::noinline]] Pair pair_of(int value) { return {value, value}; }

// The device does not see these variables get their first values.
void objects_and_lambdas(const int* in, int* out, int n) {
#pragma acc parallel loop copyin(in[0:n]) copyout(out[0:n])
    for (int i = 0; i < n; ++i) {
        const auto less = [](int value) __attribute__((noinline)) { return value -= 1; };
        Pair pair = pair_of(in[i]);
        pair += 2;
        out[i] = less(pair.first);
    }
}

void lanes_exchange(const int* in, int* out, int n) {
#pragma acc parallel loop gang copyin(in[0:n]) copyout(out[0:n])
    for (int row = 0; row < n; row += width) {
#pragma acc loop vector
        for (int j = 0; j < width; ++j) out[row + j] = in[row + j];
#pragma acc loop vector
        for (int j = width - 1; j >= 0; --j) out[row + j] += 1;
    }
}

void same_store_in_every_gang(const int* in, int* out, int n) {
#pragma acc parallel copyin(in[0:n]) copyout(out[0:n])
    {
        out[0] = in[0] + 1;
#pragma acc loop
        for (int i = 1; i < n; ++i) out[i] = in[i] + out[0];
    }
}

void one_gang_asked_for(const int* in, int* out, int n) {
#pragma acc parallel num_gangs(1) copyin(in[0:n]) copyout(out[0:n])
    {
#pragma acc loop gang vector
        for (int i = 0; i < n; ++i) out[i] = in[i];
#pragma acc loop gang vector
        for (int i = n - 1; i >= 0; --i) ++out[i];
    }
}

void serial(const int* in, int* out, int n) {
#pragma acc serial loop copyin(in[0:n]) copyout(out[0:n])
    for (int i = 0; i < n; ++i) out[i] = i == 0 ? in[0] + 1 : out[i - 1] + 1;
}

void kernels(const int* in, int* out, int n) {
#pragma acc kernels copyin(in[0:n]) copyout(out[0:n])
    for (int i = 0; i < n; ++i) out[i] = i == 0 ? in[0] + 1 : out[i - 1] + 1;
}

void in_place(const int* in, int* out, int n) {
#pragma acc parallel loop copyin(in[0:n]) copy(out[0:n])
    for (int i = 1; i < n; ++i) out[i] = out[i - 1] + in[i];
}

void two_dependent_loops(const int* in, int* out, int n) {
    int between[2 * width];
#pragma acc parallel copyin(in[0:n]) copy(out[0:n]) create(between)
    {
#pragma acc loop
        for (int i = 0; i < 2 * width; ++i) between[i] = in[i];
#pragma acc loop
        for (int i = 0; i < 2 * width; ++i) out[i] = between[2 * width - 1 - i];
    }
}

void steps_in_one_region(const int* in, int* out, int n) {
    int* const first = const_cast<int*>(in);
#pragma acc parallel copyin(first[0:n]) copy(out[0:n])
    for (int step = 0; step < 2; ++step) {
        const int* const from = step == 0 ? first : out;
        int* const to = step == 0 ? out : first;
#pragma acc loop
        for (int i = 1; i < n; ++i) to[i] = from[i - 1];
    }
}

void update_in_every_gang(const int* in, int* out, int n) {
#pragma acc parallel num_gangs(4) copyin(in[0:n]) copy(out[0:n])
#pragma acc loop vector
    for (int i = 0; i < n; ++i) out[i] += in[i];
}

void no_gang_reduction(const int* in, int* out, int n) {
    int sum = 0;
#pragma acc parallel loop gang copyin(in[0:n]) copy(sum)
    for (int i = 0; i < n; ++i) sum += in[i];
    out[0] = sum;
}

void no_vector_reduction(const int* in, int* out, int n) {
#pragma acc parallel loop gang copyin(in[0:n]) copy(out[0:n])
    for (int row = 0; row < n; row += width) {
        int largest = 0;
#pragma acc loop vector
        for (int j = 0; j < width; ++j) largest = std::max(largest, in[row + j]);
        out[row] = largest;
    }
}

void no_private(const int* in, int* out, int n) {
    int scratch[2] = {};
#pragma acc parallel loop copyin(in[0:n]) copy(out[0:n])
    for (int i = 0; i < n; ++i) {
        scratch[i % 2] = in[i];
        out[i] = scratch[in[i] % 2];
    }
}

}  // namespace

Program program(const std::string& name) {
    const Programs all = {{"plain", plain},
                          {"three levels", three_levels},
                          {"collapsed", collapsed},
                          {"tiled", tiled},
                          {"from macros", from_macros},
                          {"in a routine", in_a_routine},
                          {"private scratch", private_scratch},
                          {"objects and lambdas", objects_and_lambdas},
                          {"lanes exchange", lanes_exchange},
                          {"same store in every gang", same_store_in_every_gang},
                          {"one gang asked for", one_gang_asked_for},
                          {"serial", serial},
                          {"kernels", kernels},
                          {"in place", in_place},
                          {"two dependent loops", two_dependent_loops},
                          {"steps in one region", steps_in_one_region},
                          {"update in every gang", update_in_every_gang},
                          {"no gang reduction", no_gang_reduction},
                          {"no vector reduction", no_vector_reduction},
                          {"no private", no_private}};
    return all.at(name);
}

Sums sum_in_five_ways(const int* in, int n) {
    int combined = 5;
    int nested = 5;
    int in_region = 5;
    int by_hand = 5;
    double atomic = 5;
#pragma acc data copyin(in[0:n])
    {
#pragma acc parallel loop reduction(+: combined)
        for (int i = 0; i < n; ++i) combined += in[i];

#pragma acc parallel copy(nested)
#pragma acc loop gang reduction(+: nested)
        for (int row = 0; row < n; row += width) {
            int part = 0;
#pragma acc loop vector reduction(+: part)
            for (int j = 0; j < width; ++j) part += in[row + j];
            nested += part;
        }

#pragma acc parallel reduction(+: in_region)
#pragma acc loop gang
        for (int i = 0; i < n; ++i) in_region += in[i];

        int part = 0;
#pragma acc parallel copy(by_hand) firstprivate(part)
        {
#pragma acc loop gang
            for (int i = 0; i < n; ++i) part += in[i];
#pragma acc atomic
            by_hand += part;
        }

#pragma acc parallel loop copy(atomic)
        for (int i = 0; i < n; ++i) {
#pragma acc atomic update
            atomic += in[i];
        }
    }
    return {combined, nested, in_region, by_hand, static_cast<int>(atomic)};
}

}  // namespace gangs
