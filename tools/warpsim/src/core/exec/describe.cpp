#include "exec/describe.hpp"

#include <fmt/format.h>

#include "exec/grid.hpp"

namespace warpsim {

std::string coordinates_text(u64 number, const Extent& extent) {
    const u64 row = number / extent.x;
    return extent.z > 1
               ? fmt::format("({},{},{})", number % extent.x, row % extent.y, row / extent.y)
               : fmt::format("({},{})", number % extent.x, row);
}

std::string where(const Step& step) {
    return fmt::format("in {}(), block {}", step.grid->kernel.name,
                       coordinates_text(step.block().number, step.grid->setup.grid));
}

Location location_in(const Grid& grid, LineId line) {
    return line != 0 ? grid.sources.location_of(line) : grid.setup.launched_at.location();
}

Note note(const Step& step, unsigned lane, std::string_view verb) {
    return {location_in(*step.grid, step.line()),
            fmt::format("thread {} {}", coordinates_text(step.thread(lane), step.grid->setup.block),
                        verb)};
}

Note launch_note(const Grid& grid) { return {grid.setup.launched_at.location(), "launched here"}; }

std::string describe(const Grid& grid, const Object& object) {
    if (object.name != nullptr) {
        return object.name->empty() ? "dynamic shared memory"
                                    : fmt::format("shared memory `{}`", *object.name);
    }
    return object.region->space == StateSpace::local ? "a local array"
                                                     : object.region->label(grid.sources);
}

std::string_view verb_for(AccessKind kind) {
    if (kind == AccessKind::atomic) return "updates atomically";
    return kind == AccessKind::load ? "reads" : "writes";
}

std::string lanes_text(LaneMask lanes) {
    std::string text = lane_count(lanes) == 1 ? "lane " : "lanes ";
    for (u64 rest = lanes; rest != 0;) {
        const int first = std::countr_zero(rest);
        const int end = first + std::countr_one(rest >> first);
        text += end - first > 1 ? fmt::format("{}-{}", first, end - 1) : std::to_string(first);
        rest &= ~low_bits(end);
        if (rest != 0) text += ", ";
    }
    return text;
}

}  // namespace warpsim
