// The OpenMP runtime inside a kernel, or inside a run of host threads.

#include "host_threads.hpp"
#include "wrap.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

using offload::Location;
using offload::detail::Body;
using offload::detail::DealtLoop;
using offload::detail::Execution;
using offload::detail::HostThreads;
using offload::detail::League;
using offload::detail::Thread;

extern "C" int omp_get_max_threads();

namespace {

using Unsigned = unsigned long long;
using CopyFunction = void (*)(void*, void*);

League& league() { return Execution::current()->league(); }

Thread& thread() { return league().thread(); }

int max_threads() {
    return Execution::current()->on_device() ? league().threads_per_team() : omp_get_max_threads();
}

void parallel(Body body, void* shared, unsigned threads, const DealtLoop& loop = {}) {
    league().parallel(body, shared, threads != 0 ? threads : static_cast<unsigned>(max_threads()),
                      loop);
}

template <typename Index>
DealtLoop dealt(bool up, Index start, Index stop, Index step, Index chunk) {
    const auto wide = [](Index value) { return static_cast<std::uint64_t>(value); };
    const bool empty = up ? start >= stop : start <= stop;
    const std::uint64_t distance = up ? wide(stop) - wide(start) : wide(start) - wide(stop);
    const std::uint64_t stride = up ? wide(step) : -wide(step);
    return {.active = true,
            .start = wide(start),
            .step = wide(step),
            .iterations = empty ? 0 : (distance + stride - 1) / stride,
            .chunk = wide(chunk)};
}

template <typename Index>
bool next_chunk(Index* begin, Index* end) {
    DealtLoop& loop = thread().loop;
    const std::uint64_t first = (loop.rounds++ * static_cast<std::uint64_t>(thread().team_size) +
                                 static_cast<std::uint64_t>(thread().number)) *
                                loop.chunk;
    if (first >= loop.iterations) {
        return false;
    }
    const std::uint64_t last = std::min(first + loop.chunk, loop.iterations);
    *begin = static_cast<Index>(loop.start + first * loop.step);
    *end = static_cast<Index>(loop.start + last * loop.step);
    return true;
}

template <typename Index>
bool first_chunk(bool up, Index start, Index stop, Index step, Index chunk, Index* begin,
                 Index* end) {
    thread().loop = dealt(up, start, stop, step, chunk);
    return next_chunk(begin, end);
}

void end_loop(Location caller) {
    if (!std::exchange(thread().loop.active, false)) {  // It began in a call that is not wrapped.
        Execution::current()->unsupported("this loop's schedule", caller);
    }
}

// Sections are a loop over their numbers, which start at 1.
DealtLoop sections(unsigned count) { return dealt(true, 1U, count + 1, 1U, 1U); }

unsigned next_section() {
    unsigned section = 0;
    unsigned end = 0;
    return next_chunk(&section, &end) ? section : 0;
}

// `single copyprivate`: thread 0 runs the block, and then hands its variables to the others.
void* receive_copy() {
    if (thread().number == 0) {
        return nullptr;
    }
    league().barrier();
    return league().broadcast;
}

// libgomp knows of no team here, so it runs a task at once.
void note_task(Location caller) {
    if (HostThreads* const threads = HostThreads::running()) {
        threads->note_task(caller);
    }
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
WRAP(int, omp_is_initial_device, (), (), !execution->on_device())
WRAP(int, omp_get_num_teams, (), (), league().teams())
WRAP(int, omp_get_team_num, (), (), league().team())
WRAP_DECLARED(int, omp_get_max_threads, (), (), max_threads())
WRAP(int, omp_get_num_threads, (), (), thread().team_size)
WRAP(int, omp_get_thread_num, (), (), thread().number)
WRAP(int, omp_in_parallel, (), (), league().in_parallel())

WRAP(bool, GOMP_teams4, (unsigned least, unsigned most, unsigned limit, bool first),
     (least, most, limit, first), league().next_team(most, limit, first))
WRAP(void, GOMP_parallel, (Body body, void* shared, unsigned threads, unsigned flags),
     (body, shared, threads, flags), parallel(body, shared, threads))
WRAP(void, GOMP_barrier, (), (), league().barrier())
WRAP(bool, GOMP_barrier_cancel, (), (), league().barrier(), false)
WRAP(bool, GOMP_single_start, (), (), thread().number == 0)
WRAP(void*, GOMP_single_copy_start, (), (), receive_copy())
WRAP(void, GOMP_single_copy_end, (void* data), (data), league().broadcast = data,
     league().barrier())

#define WRAP_NEXT(schedule)                                                                       \
    WRAP(bool, GOMP_loop_##schedule##_next, (long* begin, long* end), (begin, end),               \
         next_chunk(begin, end))                                                                  \
    WRAP(bool, GOMP_loop_ull_##schedule##_next, (Unsigned * begin, Unsigned * end), (begin, end), \
         next_chunk(begin, end))

#define WRAP_SCHEDULE(schedule)                                                                    \
    WRAP(bool, GOMP_loop_##schedule##_start,                                                       \
         (long start, long stop, long step, long chunk, long* begin, long* end),                   \
         (start, stop, step, chunk, begin, end),                                                   \
         first_chunk(step > 0, start, stop, step, chunk, begin, end))                              \
    WRAP(bool, GOMP_loop_ull_##schedule##_start,                                                   \
         (bool up, Unsigned start, Unsigned stop, Unsigned step, Unsigned chunk, Unsigned* begin,  \
          Unsigned* end),                                                                          \
         (up, start, stop, step, chunk, begin, end),                                               \
         first_chunk(up, start, stop, step, chunk, begin, end))                                    \
    WRAP(void, GOMP_parallel_loop_##schedule,                                                      \
         (Body body, void* shared, unsigned threads, long start, long stop, long step, long chunk, \
          unsigned flags),                                                                         \
         (body, shared, threads, start, stop, step, chunk, flags),                                 \
         parallel(body, shared, threads, dealt(step > 0, start, stop, step, chunk)))               \
    WRAP_NEXT(schedule)

// schedule(runtime) is libgomp's default, which is dynamic with chunks of 1.
#define WRAP_RUNTIME_SCHEDULE(schedule)                                                           \
    WRAP(bool, GOMP_loop_##schedule##_start,                                                      \
         (long start, long stop, long step, long* begin, long* end),                              \
         (start, stop, step, begin, end),                                                         \
         first_chunk(step > 0, start, stop, step, 1L, begin, end))                                \
    WRAP(bool, GOMP_loop_ull_##schedule##_start,                                                  \
         (bool up, Unsigned start, Unsigned stop, Unsigned step, Unsigned* begin, Unsigned* end), \
         (up, start, stop, step, begin, end),                                                     \
         first_chunk(up, start, stop, step, 1ULL, begin, end))                                    \
    WRAP(void, GOMP_parallel_loop_##schedule,                                                     \
         (Body body, void* shared, unsigned threads, long start, long stop, long step,            \
          unsigned flags),                                                                        \
         (body, shared, threads, start, stop, step, flags),                                       \
         parallel(body, shared, threads, dealt(step > 0, start, stop, step, 1L)))                 \
    WRAP_NEXT(schedule)

WRAP_SCHEDULE(dynamic)
WRAP_SCHEDULE(guided)
WRAP_SCHEDULE(nonmonotonic_dynamic)
WRAP_SCHEDULE(nonmonotonic_guided)
WRAP_RUNTIME_SCHEDULE(runtime)
WRAP_RUNTIME_SCHEDULE(nonmonotonic_runtime)
WRAP_RUNTIME_SCHEDULE(maybe_nonmonotonic_runtime)

WRAP(unsigned, GOMP_sections_start, (unsigned count), (count), thread().loop = sections(count),
     next_section())
WRAP(unsigned, GOMP_sections_next, (), (), next_section())
WRAP(void, GOMP_parallel_sections,
     (Body body, void* shared, unsigned threads, unsigned count, unsigned flags),
     (body, shared, threads, count, flags), parallel(body, shared, threads, sections(count)))

#define WRAP_END(construct)                                                          \
    WRAP(void, GOMP_##construct##_end_nowait, (), (), end_loop(CALLER))              \
    WRAP(void, GOMP_##construct##_end, (), (), end_loop(CALLER), league().barrier()) \
    WRAP(bool, GOMP_##construct##_end_cancel, (), (), end_loop(CALLER), league().barrier(), false)

WRAP_END(loop)
WRAP_END(sections)

#define WRAP_TASK(name, parameters, arguments) \
    WRAP(void, name, parameters, arguments, note_task(CALLER), name arguments)

#define WRAP_TASKLOOP(name, Index)                                                            \
    WRAP_TASK(                                                                                \
        name,                                                                                 \
        (Body body, void* data, CopyFunction copy, long size, long alignment, unsigned flags, \
         unsigned long tasks, int priority, Index start, Index stop, Index step),             \
        (body, data, copy, size, alignment, flags, tasks, priority, start, stop, step))

WRAP_TASK(GOMP_task,
          (Body body, void* data, CopyFunction copy, long size, long alignment, bool deferred,
           unsigned flags, void** depend, int priority, void* detach),
          (body, data, copy, size, alignment, deferred, flags, depend, priority, detach))
WRAP_TASKLOOP(GOMP_taskloop, long)
WRAP_TASKLOOP(GOMP_taskloop_ull, Unsigned)

WRAP(unsigned, GOMP_parallel_reductions,
     (Body body, void* shared, unsigned threads, unsigned flags), (body, shared, threads, flags),
     execution->unsupported("a task reduction", CALLER), 0)
WRAP(void, GOMP_teams_reg,
     (Body body, void* shared, unsigned teams, unsigned limit, unsigned flags),
     (body, shared, teams, limit, flags), execution->unsupported("teams on the host", CALLER))
WRAP(bool, GOMP_loop_start,
     (long start, long stop, long step, long schedule, long chunk, long* begin, long* end,
      std::uintptr_t* reductions, void** memory),
     (start, stop, step, schedule, chunk, begin, end, reductions, memory),
     execution->unsupported("a scan, a task reduction or a conditional lastprivate", CALLER), false)
// NOLINTEND(bugprone-macro-parentheses)
