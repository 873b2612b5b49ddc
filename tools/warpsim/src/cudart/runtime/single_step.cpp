#include "runtime/single_step.hpp"

#include <sys/mman.h>

#include <csignal>
#include <cstdint>
#include <utility>

namespace warpsim {

#if defined(__x86_64__)

namespace {

constexpr greg_t trap_flag = 0x100;
thread_local bool is_stepping = false;

}  // namespace

void* instruction_of(const ucontext_t& context) {
    return reinterpret_cast<void*>(context.uc_mcontext.gregs[REG_RIP]);
}

bool is_write(const ucontext_t& context) { return (context.uc_mcontext.gregs[REG_ERR] & 2) != 0; }

void begin_single_step(ucontext_t& context) {
    is_stepping = true;
    context.uc_mcontext.gregs[REG_EFL] |= trap_flag;
}

bool end_single_step(ucontext_t& context) {
    if (!std::exchange(is_stepping, false)) return false;
    context.uc_mcontext.gregs[REG_EFL] &= ~trap_flag;
    return true;
}

void cancel_single_step(ucontext_t& context) { end_single_step(context); }

#elif defined(__aarch64__)

// A program cannot set the processor's single-step flag here. So the thread runs a copy of the
// instruction that is followed by a breakpoint. Only loads of constants depend on where the
// instruction is, and those never read CUDA memory.
namespace {

constexpr std::uint32_t breakpoint = 0xd4200000;  // brk #0

struct Copy {
    static constexpr std::size_t bytes = 2 * sizeof(std::uint32_t);
    void* code = mmap(nullptr, bytes, PROT_READ | PROT_WRITE | PROT_EXEC,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    std::uint64_t original = 0;  // The instruction's address, or 0 outside a single step.
};
thread_local Copy instruction_copy;

// A signal between a load-exclusive and its store makes the store fail, so the loop would never
// end. The three instructions of a memory copy or set (FEAT_MOPS) must stay together too.
bool can_run_alone(std::uint32_t instruction) {
    return (instruction & 0x3f800000) != 0x08000000 && (instruction & 0x3b200c00) != 0x19000400;
}

}  // namespace

void* instruction_of(const ucontext_t& context) {
    return reinterpret_cast<void*>(context.uc_mcontext.pc);
}

// Linux puts the exception syndrome register (ESR) in a list of records after the registers.
bool is_write(const ucontext_t& context) {
    constexpr std::uint64_t write_not_read = 1U << 6U;
    for (const unsigned char* at = context.uc_mcontext.__reserved;;) {
        const auto* record = reinterpret_cast<const esr_context*>(at);
        if (record->head.magic == ESR_MAGIC) return (record->esr & write_not_read) != 0;
        if (record->head.size == 0) return false;
        at += record->head.size;
    }
}

void begin_single_step(ucontext_t& context) {
    const std::uint32_t instruction = *static_cast<const std::uint32_t*>(instruction_of(context));
    if (instruction_copy.code == MAP_FAILED || !can_run_alone(instruction)) return;
    auto* code = static_cast<std::uint32_t*>(instruction_copy.code);
    code[0] = instruction;
    code[1] = breakpoint;
    __builtin___clear_cache(reinterpret_cast<char*>(code), reinterpret_cast<char*>(code + 2));
    instruction_copy.original =
        std::exchange(context.uc_mcontext.pc, reinterpret_cast<std::uint64_t>(code));
}

bool end_single_step(ucontext_t& context) {
    if (instruction_copy.original == 0) return false;
    context.uc_mcontext.pc = std::exchange(instruction_copy.original, 0) + sizeof breakpoint;
    return true;
}

void cancel_single_step(ucontext_t& context) {
    if (end_single_step(context)) context.uc_mcontext.pc -= sizeof breakpoint;
}

#else
#error "warpsim runs on x86-64 and on aarch64"
#endif

}  // namespace warpsim
