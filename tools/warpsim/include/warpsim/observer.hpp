// How a program watches its kernels run. See docs/warpsim-internals.md for an example.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "warpsim/instruction.hpp"
#include "warpsim/report.hpp"

#pragma GCC visibility push(default)
namespace warpsim {

using LaneMask = std::uint32_t;  // Bit n stands for lane n.
using LaneValues = std::array<std::uint64_t, 32>;

struct LaunchInfo {
    std::string_view kernel;  // Demangled, with no parameters.
    Extent grid;
    Extent block;
    std::uint64_t shared_bytes = 0;     // Static and dynamic, for each block.
    unsigned registers = 0;             // What ptxas reports for the optimised build on sm_80.
    std::uint32_t resident_blocks = 0;  // How many blocks fit on the simulated device at once.
    bool is_debug_pass = false;
};

struct BlockInfo {
    std::uint64_t number = 0;              // Its position in the grid, with x counted first.
    std::array<std::uint32_t, 3> index{};  // blockIdx
};

// One warp executes one instruction. It is a view of the simulator's state, so it cannot be copied.
class WarpStep {
public:
    // The active lanes: those that reached the instruction, and whose guard is true.
    LaneMask lanes = 0;

    [[nodiscard]] const InstructionInfo& instruction() const;
    [[nodiscard]] const Location& location() const;  // Line 0 if no line of the user's led here.
    [[nodiscard]] const BlockInfo& block_info() const;
    [[nodiscard]] unsigned warp_index() const;                                     // In its block.
    [[nodiscard]] std::array<std::uint32_t, 3> thread_index(unsigned lane) const;  // threadIdx
    [[nodiscard]] unsigned call_depth() const;  // 0 in the kernel itself.

    // The bits that a register of this instruction's function holds now. A predicate gives 0 or 1.
    [[nodiscard]] LaneValues values(Register reg) const;

    // "%r5". Empty for a literal, and for a register that warpsim added.
    [[nodiscard]] std::string_view register_name(Register reg) const;

protected:
    WarpStep() = default;
    WarpStep(const WarpStep&) = default;
    WarpStep& operator=(const WarpStep&) = default;
};

enum class AccessKind : std::uint8_t { load, store, atomic };

// The lanes of one memory request that fall inside one buffer or variable. A request whose lanes
// reach several buffers has one part for each. A lane with a bad address is in no part.
class MemoryAccess {
public:
    LaneMask lanes = 0;
    bool is_first_part = true;

    [[nodiscard]] const WarpStep& warp_step() const;
    [[nodiscard]] const Location& location() const;  // For cp.async, the line that issued it.
    [[nodiscard]] AccessKind kind() const;
    [[nodiscard]] StateSpace space() const;  // Never `generic`.
    [[nodiscard]] unsigned bytes_per_lane() const;
    [[nodiscard]] const LaneValues& addresses() const;

    // Where the buffer or variable starts, and its name. An allocation needs name_buffer().
    [[nodiscard]] std::uint64_t buffer_address() const;
    [[nodiscard]] std::string_view buffer_name() const;

    // A lane's offset in the block's shared memory, which decides its bank. Only for that space.
    [[nodiscard]] std::uint32_t shared_offset(unsigned lane) const;

    // The bytes at a lane's address, before the access changes them.
    [[nodiscard]] const void* data(unsigned lane) const;

    // False for traffic that a GPU would not have, such as warpsim's reads of printf's arguments.
    [[nodiscard]] bool is_counted() const;

protected:
    MemoryAccess() = default;
    MemoryAccess(const MemoryAccess&) = default;
    MemoryAccess& operator=(const MemoryAccess&) = default;
};

// A barrier lets its threads continue.
struct BarrierRelease {
    const BlockInfo* block = nullptr;
    unsigned number = 0;                 // 0 for __syncthreads().
    bool is_whole_block = true;          // False if the barrier was given a thread count.
    std::array<LaneMask, 32> arrived{};  // For each warp of the block.
};

// The frequent events go only to the observers that ask for them.
struct Interests {
    bool instructions = false;  // on_instruction
    bool results = false;       // on_result
    bool accesses = false;      // on_access
    bool debug_pass = false;    // Also see the run of the -G build, which precedes the launch.
};

// Override the events that you need. They are called on the thread that launched the kernel, and
// must not call the CUDA runtime or warpsim's free functions. An argument is valid during its call.
class Observer {
public:
    Observer() = default;
    Observer(const Observer&) = delete;
    Observer& operator=(const Observer&) = delete;
    virtual ~Observer() = default;

    // Asked at the start of each launch.
    [[nodiscard]] virtual Interests interests() const { return {}; }

    virtual void on_launch_start(const LaunchInfo& /*launch*/) {}
    virtual void on_block_start(const BlockInfo& /*block*/) {}

    // Before the instruction runs. `arrived` also has the lanes whose guard is false.
    virtual void on_instruction(const WarpStep& /*step*/, LaneMask /*arrived*/) {}

    // Before the bytes move.
    virtual void on_access(const MemoryAccess& /*access*/) {}

    // After an instruction has written its output registers in at least one lane.
    virtual void on_result(const WarpStep& /*step*/) {}

    virtual void on_barrier(const BarrierRelease& /*barrier*/) {}
    virtual void on_block_end(const BlockInfo& /*block*/) {}

    // Also called when the launch stops early. Its unfinished blocks then get no on_block_end.
    virtual void on_launch_end() {}
};

// The observer sees every launch until it is removed, and must live until then. Adding it twice, or
// removing one that was not added, has no effect.
void add_observer(Observer& observer);
void remove_observer(Observer& observer);

}  // namespace warpsim
#pragma GCC visibility pop
