// Explains the host's bad memory accesses, and lets harmless ones through a locked page.
// The signals are raised by the program's own instructions, so the handlers may call anything.
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>

#include "base/text.hpp"
#include "runtime/runtime.hpp"
#include "runtime/single_step.hpp"

namespace warpsim {
namespace {

[[noreturn]] void report_crash(Runtime& state, u64 address, bool writes, const HostStack& stack) {
    const Region* region = state.memory.nearest(address);
    FaultKind kind = FaultKind::invalid_pointer;
    Diagnosis diagnosis{
        "the host crashed on an invalid pointer",
        {{stack.location(), writes ? "the host writes" : "the host reads"}},
        "The address belongs to no CUDA allocation. Look for a null pointer, an "
        "index or a copy that runs past a host array, or an array too large for the stack."};
    if (region != nullptr) diagnosis.notes.push_back(region->allocation_note());
    if (region != nullptr && !region->host_can_reach()) {
        diagnosis.headline =
            fmt::format("the host follows a device pointer, into {}", region->label(state.sources));
        diagnosis.advice =
            "Memory from cudaMalloc is on the GPU, and only cudaFree frees it. Copy it to a host "
            "array with cudaMemcpy, or allocate it with cudaMallocManaged.";
    } else if (region != nullptr && region->is_freed()) {
        diagnosis.headline =
            fmt::format("use after free: the host uses {}", region->label(state.sources));
        diagnosis.notes.push_back({region->freed_at.location(), "freed here"});
        diagnosis.advice = "Free a buffer only after its last use.";
    } else if (region != nullptr) {
        kind = FaultKind::out_of_bounds;
        diagnosis.headline =
            fmt::format("out-of-bounds access to {} by the host", region->label(state.sources));
        diagnosis.advice =
            fmt::format("It has {}. Was the size given in bytes?", counted(region->bytes, "byte"));
    }
    state.faults.add({kind, stack.key(), 0}, [&] { return diagnosis; });
    end_process(state);
}

void on_bad_access(int /*signal*/, siginfo_t* info, void* raw_context) {
    auto& context = *static_cast<ucontext_t*>(raw_context);
    cancel_single_step(context);  // One instruction may touch two locked pages.
    Runtime& state = runtime();
    const std::scoped_lock lock(state.mutex);
    const auto address = reinterpret_cast<u64>(info->si_addr);
    const HostStack stack = host_stack_from(instruction_of(context));
    const u64 page = address / getpagesize() * getpagesize();
    const Region* region = state.memory.find(page);
    if (region == nullptr || !region->host_can_reach() || region->kind == RegionKind::registered) {
        report_crash(state, address, is_write(context), stack);
    }
    state.timeline.hazards.host_touched({address, address + 1}, is_write(context), stack);
    mprotect(reinterpret_cast<void*>(page), 1, PROT_READ | PROT_WRITE);
    begin_single_step(context);
}

void on_other(int signal, siginfo_t* /*info*/, void* raw_context) {
    Runtime& state = runtime();
    const std::scoped_lock lock(state.mutex);
    if (signal == SIGTRAP && end_single_step(*static_cast<ucontext_t*>(raw_context))) {
        state.timeline.hazards.relock_pages();
        return;
    }
    publish_report(state);
    (void)std::signal(signal, SIG_DFL);
    (void)std::raise(signal);
}

}  // namespace

void install_signal_handlers() {
    static std::array<char, std::size_t{1} << 20>
        spare_stack;  // For when the program's has overflowed.
    stack_t current{};
    if (gettid() == getpid() && sigaltstack(nullptr, &current) == 0 &&
        (current.ss_flags & SS_DISABLE) != 0) {
        const stack_t stack{spare_stack.data(), 0, spare_stack.size()};
        sigaltstack(&stack, nullptr);
    }
    for (const int signal : {SIGSEGV, SIGBUS, SIGTRAP, SIGABRT, SIGFPE, SIGILL}) {
        struct sigaction action {};
        action.sa_sigaction = signal == SIGSEGV || signal == SIGBUS ? on_bad_access : on_other;
        action.sa_flags = SA_SIGINFO | SA_ONSTACK;
        sigaction(signal, &action, nullptr);
    }
}

}  // namespace warpsim
