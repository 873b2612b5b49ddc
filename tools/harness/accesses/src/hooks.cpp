// With -fsanitize=thread GCC calls one of these before each access to memory.
#include <cstddef>

#include "course/accesses.hpp"

namespace course::accesses {
namespace {

Observer current = nullptr;
thread_local int hidden = 0;

void observe(const void* address, Use use) {
    const Observer observer = __atomic_load_n(&current, __ATOMIC_ACQUIRE);
    if (observer == nullptr || hidden > 0) return;
    const Unobserved unobserved;
    observer(reinterpret_cast<std::uintptr_t>(address), use);
}

}  // namespace

void set_observer(Observer observer) { __atomic_store_n(&current, observer, __ATOMIC_RELEASE); }

Unobserved::Unobserved() { ++hidden; }
Unobserved::~Unobserved() { --hidden; }

// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-reserved-identifier, readability-*)
#define PLAIN(bytes)                                                        \
    void __tsan_read##bytes(void* address) { observe(address, Use::read); } \
    void __tsan_write##bytes(void* address) { observe(address, Use::write); }

// The atomic hooks do the operation too. Their last parameters are memory orders.
#define UPDATE(bits, Word, name, builtin)                               \
    Word __tsan_atomic##bits##_##name(Word* address, Word value, int) { \
        observe(address, Use::atomic);                                  \
        return builtin(address, value, __ATOMIC_SEQ_CST);               \
    }

#define SWAP(bits, Word, name)                                                                \
    bool __tsan_atomic##bits##_##name(Word* address, Word* expected, Word value, int, int) {  \
        observe(address, Use::atomic);                                                        \
        return __atomic_compare_exchange_n(address, expected, value, false, __ATOMIC_SEQ_CST, \
                                           __ATOMIC_SEQ_CST);                                 \
    }

#define ATOMIC(bits, Word)                                             \
    Word __tsan_atomic##bits##_load(const Word* address, int) {        \
        return __atomic_load_n(address, __ATOMIC_SEQ_CST);             \
    }                                                                  \
    void __tsan_atomic##bits##_store(Word* address, Word value, int) { \
        observe(address, Use::atomic);                                 \
        __atomic_store_n(address, value, __ATOMIC_SEQ_CST);            \
    }                                                                  \
    UPDATE(bits, Word, exchange, __atomic_exchange_n)                  \
    UPDATE(bits, Word, fetch_add, __atomic_fetch_add)                  \
    UPDATE(bits, Word, fetch_sub, __atomic_fetch_sub)                  \
    UPDATE(bits, Word, fetch_and, __atomic_fetch_and)                  \
    UPDATE(bits, Word, fetch_or, __atomic_fetch_or)                    \
    UPDATE(bits, Word, fetch_xor, __atomic_fetch_xor)                  \
    UPDATE(bits, Word, fetch_nand, __atomic_fetch_nand)                \
    SWAP(bits, Word, compare_exchange_strong)                          \
    SWAP(bits, Word, compare_exchange_weak)

extern "C" {

PLAIN(1)
PLAIN(2)
PLAIN(4)
PLAIN(8)
PLAIN(16)

ATOMIC(8, std::uint8_t)
ATOMIC(16, std::uint16_t)
ATOMIC(32, std::uint32_t)
ATOMIC(64, std::uint64_t)

void __tsan_read_range(void* address, std::size_t) { observe(address, Use::read); }
void __tsan_write_range(void* address, std::size_t) { observe(address, Use::write); }
void __tsan_vptr_update(void** address, void*) { observe(address, Use::write); }
void __tsan_atomic_thread_fence(int) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __tsan_atomic_signal_fence(int) {}
void __tsan_init() {}

}  // extern "C"
// NOLINTEND(bugprone-macro-parentheses, bugprone-reserved-identifier, readability-*)

}  // namespace course::accesses
