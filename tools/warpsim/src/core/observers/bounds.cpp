// Explains addresses that the executor refused: out-of-bounds, misaligned and invalid-pointer.
#include <fmt/format.h>

#include "base/text.hpp"
#include "exec/describe.hpp"
#include "observers/observers.hpp"
#include "program/next_use.hpp"

namespace warpsim {
namespace {

constexpr u64 null_page_bytes = u64{1} << 20;

u64 address_of(const BadAccess& bad) { return bad.request->addresses[first_lane(bad.lanes)]; }

Diagnosis start(const BadAccess& bad, std::string_view problem) {
    const Region& region = *bad.object.region;
    return {fmt::format("{} {} of {}, {}", problem,
                        bad.request->kind == AccessKind::load ? "read" : "write",
                        describe(*bad.step->grid, bad.object), where(*bad.step)),
            {note(*bad.step, first_lane(bad.lanes), verb_for(bad.request->kind)),
             region.allocation_note()},
            ""};
}

Diagnosis outside(const BadAccess& bad) {
    Diagnosis diagnosis = start(bad, "out-of-bounds");
    const auto offset = static_cast<s64>(address_of(bad) - bad.object.base);
    const u64 each = bad.request->bytes;
    diagnosis.advice =
        fmt::format("That is index {}{}, and there is room for {} of {}.\n", offset < 0 ? "-" : "",
                    grouped(std::abs(offset) / each), counted(bad.object.bytes / each, "element"),
                    counted(each, "byte"));
    if (bad.object.name != nullptr && bad.object.name->empty()) {
        diagnosis.notes.push_back(launch_note(*bad.step->grid));
        diagnosis.advice +=
            "The size of an extern __shared__ array is the launch's third argument, in bytes: "
            "<<<blocks, threads, bytes>>>.";
    } else if (offset < 0 &&
               static_cast<u64>(-offset) > std::max(bad.object.bytes / 8, 1024 * each)) {
        diagnosis.advice +=
            "That is far below zero. Did a product of two ints overflow, at 2,147,483,647? If so, "
            "cast one factor to long long before the multiplication.";
    } else if (offset < 0) {
        diagnosis.advice +=
            "Does the first thread, row or column reach for a neighbour that is not there?";
    } else if (bad.object.region->space == StateSpace::global) {
        diagnosis.advice +=
            "A grid is rounded up to whole blocks: do the spare threads need a guard such as "
            "`if (i < n)`? If they have one, check the index, and that the size was given in "
            "bytes.";
    } else {
        diagnosis.advice += "Check the index against the array's declared size.";
    }
    return diagnosis;
}

Diagnosis misaligned(const BadAccess& bad) {
    Diagnosis diagnosis = start(bad, "misaligned");
    diagnosis.advice = fmt::format(
        "An access of {0} bytes must start at a multiple of {0}, and this one starts at byte {1}. "
        "A pointer may be "
        "cast to a wider type only where it is aligned for it: handle the odd elements one by one.",
        bad.request->bytes, grouped(address_of(bad) - bad.object.base));
    return diagnosis;
}

Diagnosis freed(const BadAccess& bad) {
    Diagnosis diagnosis = start(bad, "use after free: a");
    diagnosis.notes.push_back({bad.object.region->freed_at.location(), "freed here"});
    diagnosis.advice = "Free a buffer only after the last kernel that uses it has been launched.";
    return diagnosis;
}

Diagnosis wild(const BadAccess& bad) {
    const Step& step = *bad.step;
    Diagnosis diagnosis{fmt::format("invalid pointer, {}", where(step)),
                        {note(step, first_lane(bad.lanes),
                              bad.request != nullptr ? verb_for(bad.request->kind) : "uses it"),
                         launch_note(*step.grid)},
                        ""};
    if (bad.request == nullptr) {
        diagnosis.advice =
            "A kernel can call only a function whose address was taken in device code, and free "
            "only "
            "what malloc gave to a kernel. An object with virtual functions must be constructed in "
            "device code.";
    } else if (bad.reason == BadAccess::Reason::read_only) {
        diagnosis.advice = fmt::format("Kernels cannot write {}: it is constant memory.",
                                       describe(*bad.step->grid, bad.object));
    } else if (const Instruction* use = next_use(*step.frame->function, *step.op);
               use != nullptr && use->flow == Flow::call && address_of(bad) >= null_page_bytes) {
        diagnosis.advice =
            "This is a virtual call, and the object's table of functions is not on the GPU. Was "
            "the "
            "object constructed on the host and then copied? Construct it in a kernel, with new.";
    } else if (const auto line = step.grid->memory.failed_malloc;
               line && address_of(bad) < null_page_bytes) {
        diagnosis.notes.insert(diagnosis.notes.begin() + 1,
                               {step.grid->sources.location_of(*line), "this gave null"});
        diagnosis.advice = fmt::format(
            "The pointer is null, and the device's heap of {} was full. Free what is no longer "
            "needed, or call cudaDeviceSetLimit(cudaLimitMallocHeapSize, bytes) before the first "
            "launch.",
            counted(step.grid->memory.heap_capacity, "byte"));
    } else if (address_of(bad) < null_page_bytes) {
        diagnosis.advice =
            "The pointer is null. Was cudaMalloc called on it, and did the call succeed?";
    } else {
        diagnosis.advice =
            "The address is in no memory that the GPU can reach. Was the kernel given a host "
            "pointer "
            "(from new, malloc or a vector) in place of the one from cudaMalloc?";
    }
    return diagnosis;
}

// A huge or wrapped index carries a good pointer past even the empty space round its buffer.
bool is_far_overrun(const BadAccess& bad) {
    if (bad.reason != BadAccess::Reason::wild || bad.request == nullptr) return false;
    const u64 at = address_of(bad);
    return bad.request->space == StateSpace::shared || address::Local::holds(at) ||
           (at >= address::device_begin / 2 && at < address::parameters);
}

Diagnosis far_overrun(const BadAccess& bad) {
    // An unsigned index just below zero lands 2^32 elements past where it was aimed.
    BadAccess aimed = bad;
    aimed.object.region =
        bad.step->grid->memory.nearest(address_of(bad) - (u64{bad.request->bytes} << 32));
    if (aimed.object.region != nullptr) {
        Diagnosis diagnosis = start(aimed, "out-of-bounds");
        diagnosis.advice =
            "The index is about 4 billion: an unsigned value went below zero. threadIdx.x and "
            "blockIdx.x are unsigned, so keep the index in an int, and guard it.";
        return diagnosis;
    }
    return {fmt::format("out-of-bounds access, far from any array, {}", where(*bad.step)),
            {note(*bad.step, first_lane(bad.lanes), verb_for(bad.request->kind))},
            "The index is huge. Did an unsigned value go below zero, or a product overflow?"};
}

class Bounds : public InternalObserver {
public:
    explicit Bounds(Grid& grid) : grid_(grid) {}

    // The optimiser replaces a read of a dead variable with any value, so only the -G build shows
    // it.
    [[nodiscard]] Interests interests() const override {
        return {.accesses = grid_.module.is_debug_build()};
    }

    void on_access(const MemoryAccess& event) override {
        const Access& access = internal(event);
        const Step& step = *access.step;
        // The arguments of a call lie just past the caller's frame.
        if (access.region().space != StateSpace::local || step.op->kind == InstructionKind::call ||
            step.op->space == StateSpace::param ||
            access.object.offset < step.frame->stack_base + step.frame->function->frame_bytes) {
            return;
        }
        grid_.faults.add({FaultKind::invalid_pointer, step.line(), 1}, [&] {
            return Diagnosis{
                fmt::format("use of a local variable whose function has returned, {}", where(step)),
                {note(step, first_lane(access.lanes), verb_for(access.request->kind))},
                "A function returned a pointer or a reference to one of its own variables, or "
                "stored "
                "one. That variable no longer exists. Return the value itself."};
        });
    }

    void on_bad_access(const BadAccess& bad) override {
        using Reason = BadAccess::Reason;
        const auto add = [&](FaultKind kind, Diagnosis (*diagnose)(const BadAccess&)) {
            grid_.faults.add(
                {kind, bad.step->line(), 0}, [&] { return diagnose(bad); }, lane_count(bad.lanes));
        };
        if (bad.reason == Reason::outside) {
            add(FaultKind::out_of_bounds, outside);
        } else if (is_far_overrun(bad)) {
            add(FaultKind::out_of_bounds, far_overrun);
        } else if (bad.reason == Reason::misaligned) {
            add(FaultKind::misaligned, misaligned);
        } else {
            add(FaultKind::invalid_pointer, bad.reason == Reason::freed ? freed : wild);
        }
    }

    void on_stack_overflow(const Step& step) override {
        grid_.faults.add({FaultKind::out_of_bounds, step.line(), 1}, [&] {
            return Diagnosis{
                fmt::format("stack overflow, {}", where(step)),
                {note(step, first_lane(step.lanes), "calls")},
                fmt::format(
                    "Calls nest {} deep here, and a thread's stack has {}. Does the recursion "
                    "reach its base case? If it does, use a loop, or raise the limit with "
                    "cudaDeviceSetLimit(cudaLimitStackSize, bytes).",
                    grouped(step.frame->depth + 1), counted(grid_.setup.stack_limit, "byte"))};
        });
    }

private:
    Grid& grid_;
};

}  // namespace

ObserverPtr check_bounds(Grid& grid) { return std::make_unique<Bounds>(grid); }

}  // namespace warpsim
