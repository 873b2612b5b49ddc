// Locks, and other ways to wait for a thread. A thread keeps its turn until a barrier, so a lock
// has only to be noted. Waiting for anything else would never end.

#include "wrap.hpp"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

using offload::Location;
using offload::detail::Execution;

extern "C" int omp_test_lock(void* lock);
extern "C" int omp_test_nest_lock(void* lock);

namespace {

void lock() {
    Execution::current()->count_atomic();
    ++Execution::current()->league().thread().locks_held;
}

void unlock() { --Execution::current()->league().thread().locks_held; }

int note_attempt(int taken, Location caller) {
    if (taken == 0) {
        Execution::current()->unsupported("a lock that a thread holds across a barrier", caller);
    }
    lock();
    return taken;
}

}  // namespace

WRAP(void, GOMP_atomic_start, (), (), lock())
WRAP(void, GOMP_atomic_end, (), (), unlock())
WRAP(void, GOMP_critical_start, (), (), lock())
WRAP(void, GOMP_critical_end, (), (), unlock())
WRAP(void, GOMP_critical_name_start, (void** name), (name), lock())
WRAP(void, GOMP_critical_name_end, (void** name), (name), unlock())

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WRAP_LOCK(kind)                                                                     \
    WRAP(void, omp_set_##kind, (void* it), (it), note_attempt(omp_test_##kind(it), CALLER)) \
    WRAP_DECLARED(int, omp_test_##kind, (void* it), (it),                                   \
                  note_attempt(omp_test_##kind(it), CALLER))                                \
    WRAP(void, omp_unset_##kind, (void* it), (it), omp_unset_##kind(it), unlock())
// NOLINTEND(bugprone-macro-parentheses)

WRAP_LOCK(lock)
WRAP_LOCK(nest_lock)

WRAP_DECLARED(int, pthread_mutex_lock, (pthread_mutex_t * mutex), (mutex),
              note_attempt(pthread_mutex_trylock(mutex) == 0 ? 1 : 0, CALLER), 0)
WRAP_DECLARED(int, pthread_mutex_trylock, (pthread_mutex_t * mutex), (mutex),
              note_attempt(pthread_mutex_trylock(mutex) == 0 ? 1 : 0, CALLER), 0)
WRAP_DECLARED(int, pthread_mutex_unlock, (pthread_mutex_t * mutex), (mutex), unlock(),
              pthread_mutex_unlock(mutex))
WRAP_DECLARED(int, pthread_barrier_wait, (pthread_barrier_t * barrier), (barrier),
              execution->unsupported("a barrier that is not OpenMP's", CALLER), 0)

// std::barrier, std::latch and std::atomic::wait sleep on a futex.
WRAP_DECLARED(long, syscall, (long number, long a, long b, long c, long d, long e, long f),
              (number, a, b, c, d, e, f),
              number == SYS_futex ? execution->unsupported("a wait that is not OpenMP's", {})
                                  : void(),
              syscall(number, a, b, c, d, e, f))
