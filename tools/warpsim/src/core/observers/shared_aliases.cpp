// A warning: a kernel has two extern __shared__ arrays, and overwrites a value that nobody has
// read.
#include <fmt/format.h>

#include "exec/describe.hpp"
#include "observers/observers.hpp"

namespace warpsim {
namespace {

// For each word of a block's dynamic shared memory, the line that wrote it, until it is read.
struct UnreadStores {
    std::vector<LineId> lines;
};

class SharedAliases : public InternalObserver {
public:
    explicit SharedAliases(Grid& grid) : grid_(grid) {}

    [[nodiscard]] Interests interests() const override {
        return {.accesses = grid_.kernel.extern_shared.size() > 1};
    }

    void on_block_start(const BlockInfo& block) override {
        if (!interests().accesses) return;
        internal(block).attached<UnreadStores>().lines.assign(
            grid_.setup.dynamic_shared_bytes / 4 + 1, 0);
    }

    void on_access(const MemoryAccess& event) override {
        const Access& access = internal(event);
        if (access.object.name == nullptr || !access.object.name->empty()) return;
        const Step& step = *access.step;
        const bool stores = access.request->kind == AccessKind::store && access.request->bytes >= 4;
        std::vector<LineId>& lines = step.block().attached<UnreadStores>().lines;
        for (const unsigned lane : each_lane(access.lanes)) {
            const u32 first = access.offsets[lane] - access.object.offset;
            for (u32 word = first / 4; word * 4 < first + access.request->bytes; ++word) {
                if (stores && lines[word] != 0 && lines[word] != step.line())
                    warn(step, lane, lines[word]);
                lines[word] = stores ? step.line() : 0;
            }
        }
    }

private:
    void warn(const Step& step, unsigned lane, LineId earlier) {
        grid_.warnings.add({FaultKind::out_of_bounds, earlier, step.line()}, [&] {
            const std::vector<std::string>& names = grid_.kernel.extern_shared;
            return Diagnosis{
                fmt::format("`{}` and `{}` are the same memory, {}", names[0], names[1],
                            where(step)),
                {{location_in(grid_, earlier), "this value is never read"},
                 note(step, lane, "overwrites it")},
                "All extern __shared__ arrays start at the same address. Declare one, and make the "
                "other a pointer to a later part of it."};
        });
    }

    Grid& grid_;
};

}  // namespace

ObserverPtr check_shared_aliases(Grid& grid) { return std::make_unique<SharedAliases>(grid); }

}  // namespace warpsim
