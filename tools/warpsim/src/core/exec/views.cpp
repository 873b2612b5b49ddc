// What warpsim/observer.hpp shows of the executor's state.
#include "exec/grid.hpp"
#include "exec/registers.hpp"

namespace warpsim {

const InstructionInfo& WarpStep::instruction() const { return *internal(*this).op; }
const BlockInfo& WarpStep::block_info() const { return internal(*this).block(); }
unsigned WarpStep::warp_index() const { return internal(*this).warp->index; }
unsigned WarpStep::call_depth() const { return internal(*this).frame->depth; }

const Location& WarpStep::location() const {
    const Step& step = internal(*this);
    return step.grid->sources.location_of(step.line());
}

std::array<u32, 3> WarpStep::thread_index(unsigned lane) const {
    const auto& [x, y, z] = internal(*this).warp->thread_index;
    return {x.at(lane), y.at(lane), z.at(lane)};
}

LaneValues WarpStep::values(Register reg) const {
    const Step& step = internal(*this);
    if (u64{reg.slot} + (reg.kind == Reg::Kind::wide ? 2 : 1) > step.frame->slots.size()) {
        throw std::out_of_range("warpsim: the register is not one of this function's");
    }
    return read_any(step, reg);
}

std::string_view WarpStep::register_name(Register reg) const {
    const auto& names = internal(*this).frame->function->register_names;
    const auto found = names.find(reg.slot);
    return found != names.end() ? found->second : std::string_view{};
}

const WarpStep& MemoryAccess::warp_step() const { return *internal(*this).step; }
AccessKind MemoryAccess::kind() const { return internal(*this).request->kind; }
StateSpace MemoryAccess::space() const { return internal(*this).region().space; }
unsigned MemoryAccess::bytes_per_lane() const { return internal(*this).request->bytes; }
const LaneValues& MemoryAccess::addresses() const { return internal(*this).request->addresses; }
u64 MemoryAccess::buffer_address() const { return internal(*this).object.base; }
u32 MemoryAccess::shared_offset(unsigned lane) const { return internal(*this).offsets.at(lane); }
bool MemoryAccess::is_counted() const { return internal(*this).request->is_counted; }

const Location& MemoryAccess::location() const {
    const Access& access = internal(*this);
    return access.step->grid->sources.location_of(access.request->line);
}

std::string_view MemoryAccess::buffer_name() const {
    const Object& object = internal(*this).object;
    return object.name != nullptr ? *object.name : object.region->name;
}

const void* MemoryAccess::data(unsigned lane) const {
    const Access& access = internal(*this);
    return access.region().data + access.offsets.at(lane);
}

}  // namespace warpsim
