// With -fsanitize=thread GCC calls one of these functions before each access to memory. A program
// that is not linked with ThreadSanitizer's library can use them to see every access. Include this
// in one source file, and define the two functions of offload::hooks there.
#pragma once

#include <cstddef>
#include <cstdint>

namespace offload::hooks {

enum class Use { load, store, atomic_load, atomic_store };

/// `caller` is the return address, in the code that makes the access.
static void on_access(const volatile void* address, std::size_t bytes, Use use, const void* caller);
static void on_fence();

}  // namespace offload::hooks

// NOLINTBEGIN(bugprone-macro-parentheses)
#define OBSERVE(address, bytes, use) \
    offload::hooks::on_access(address, bytes, offload::hooks::Use::use, __builtin_return_address(0))

#define PLAIN_ACCESSES(bytes)                                                 \
    void __tsan_read##bytes(void* address) { OBSERVE(address, bytes, load); } \
    void __tsan_write##bytes(void* address) { OBSERVE(address, bytes, store); }

// These stand in for the operation too. Their last parameters are memory orders.
#define ATOMIC_UPDATE(bits, operation, builtin)                                             \
    std::uint##bits##_t __tsan_atomic##bits##_##operation(std::uint##bits##_t* address,     \
                                                          std::uint##bits##_t value, int) { \
        OBSERVE(address, sizeof value, atomic_store);                                       \
        return builtin(address, value, __ATOMIC_SEQ_CST);                                   \
    }

#define ATOMIC_COMPARE_EXCHANGE(bits, strength)                                                   \
    bool __tsan_atomic##bits##_compare_exchange_##strength(std::uint##bits##_t* address,          \
                                                           std::uint##bits##_t* expected,         \
                                                           std::uint##bits##_t value, int, int) { \
        OBSERVE(address, sizeof value, atomic_store);                                             \
        return __atomic_compare_exchange_n(address, expected, value, false, __ATOMIC_SEQ_CST,     \
                                           __ATOMIC_SEQ_CST);                                     \
    }

#define ATOMIC_ACCESSES(bits)                                                                 \
    std::uint##bits##_t __tsan_atomic##bits##_load(const std::uint##bits##_t* address, int) { \
        OBSERVE(address, sizeof *address, atomic_load);                                       \
        return __atomic_load_n(address, __ATOMIC_SEQ_CST);                                    \
    }                                                                                         \
    void __tsan_atomic##bits##_store(std::uint##bits##_t* address, std::uint##bits##_t value, \
                                     int) {                                                   \
        OBSERVE(address, sizeof value, atomic_store);                                         \
        __atomic_store_n(address, value, __ATOMIC_SEQ_CST);                                   \
    }                                                                                         \
    ATOMIC_UPDATE(bits, exchange, __atomic_exchange_n)                                        \
    ATOMIC_UPDATE(bits, fetch_add, __atomic_fetch_add)                                        \
    ATOMIC_UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                        \
    ATOMIC_UPDATE(bits, fetch_and, __atomic_fetch_and)                                        \
    ATOMIC_UPDATE(bits, fetch_or, __atomic_fetch_or)                                          \
    ATOMIC_UPDATE(bits, fetch_xor, __atomic_fetch_xor)                                        \
    ATOMIC_UPDATE(bits, fetch_nand, __atomic_fetch_nand)                                      \
    ATOMIC_COMPARE_EXCHANGE(bits, strong)                                                     \
    ATOMIC_COMPARE_EXCHANGE(bits, weak)

extern "C" {

PLAIN_ACCESSES(1)
PLAIN_ACCESSES(2)
PLAIN_ACCESSES(4)
PLAIN_ACCESSES(8)
PLAIN_ACCESSES(16)

ATOMIC_ACCESSES(8)
ATOMIC_ACCESSES(16)
ATOMIC_ACCESSES(32)
ATOMIC_ACCESSES(64)

void __tsan_read_range(void* address, std::size_t bytes) { OBSERVE(address, bytes, load); }
void __tsan_write_range(void* address, std::size_t bytes) { OBSERVE(address, bytes, store); }
void __tsan_vptr_update(void** address, void*) { OBSERVE(address, sizeof *address, store); }

void __tsan_atomic_thread_fence(int) {
    offload::hooks::on_fence();
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}
void __tsan_atomic_signal_fence(int) {}
void __tsan_init() {}

}  // extern "C"
// NOLINTEND(bugprone-macro-parentheses)
