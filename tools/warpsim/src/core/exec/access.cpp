#include "exec/access.hpp"

#include <algorithm>

#include "exec/grid.hpp"
#include "exec/registers.hpp"

namespace warpsim {
namespace {

Object object_near(const Step& step, StateSpace space, u64 address) {
    Grid& grid = *step.grid;
    if (space == StateSpace::shared || address::is_shared(address)) {
        const u32 slot = static_cast<u32>(address) >> address::shared_slot_bits;
        for (const SharedPlacement& placed : grid.shared_layout) {
            if (placed.slot != slot) continue;
            const u64 window = address >> 32 << 32;
            return {&step.block().shared, window + address::shared_slot_base(slot), placed.bytes,
                    placed.offset, &placed.name};
        }
        return {};
    }
    if (address::Local::holds(address)) {
        const auto local = address::Local::object_of(address);
        if ((local.begin + local.bytes) * warp_size > step.warp->stack.bytes) return {};
        return {&step.warp->stack, local.base(), local.bytes, static_cast<u32>(local.begin)};
    }
    Region* region = (address + (1U << 31)) >> 32 == address::parameters >> 32
                         ? &grid.parameters
                         : grid.memory.nearest(address);
    return region != nullptr ? Object{region, region->base, region->bytes} : Object{};
}

void reject(const Access& access, BadAccess::Reason reason, LaneMask lanes) {
    const BadAccess bad{access.step, access.request, reason, access.object, lanes};
    access.step->grid->notify(&InternalObserver::on_bad_access, bad);
    if (reason == BadAccess::Reason::misaligned) throw KernelError{KernelError::misaligned_address};
    // A GPU maps memory by the page, and seldom notices an overrun or a stale pointer.
    if (reason == BadAccess::Reason::wild || reason == BadAccess::Reason::read_only) {
        throw KernelError{KernelError::illegal_address};
    }
}

}  // namespace

bool next_part(const Request& request, LaneMask& remaining, Access& access) {
    using Reason = BadAccess::Reason;
    const Step& step = *access.step;
    const Lanes<u64>& addresses = request.addresses;
    while (remaining != 0) {
        const unsigned leader = first_lane(remaining);
        access.object = object_near(step, request.space, addresses[leader]);
        const Object& object = access.object;
        if (object.region == nullptr) reject(access, Reason::wild, lane_bit[leader]);

        const u64 base = object.base;
        const u64 starts = object.bytes < request.bytes ? 0 : object.bytes - request.bytes + 1;
        const u32 start = object.offset;
        u64 stray = 0;
        u64 low_ones = 0;
        Lanes<u32> offsets;
        for (unsigned lane = 0; lane < warp_size; ++lane) {
            const u64 offset = addresses[lane] - base;
            stray |= offset | (starts - 1 - offset);
            low_ones |= addresses[lane];
            offsets[lane] = static_cast<u32>(offset) + start;
        }
        access.offsets = offsets;
        LaneMask inside = remaining;
        if (stray >> 63 != 0) {
            inside &= lanes_where([&](unsigned lane) { return addresses[lane] - base < starts; });
        }
        if (!has_lane(inside, leader) || object.region->is_freed()) {
            const bool freed =
                object.region->is_freed() && object.region->kind != RegionKind::on_chip;
            reject(access, freed ? Reason::freed : Reason::outside, lane_bit[leader]);
            remaining &= ~lane_bit[leader];
            continue;
        }
        if (const u64 odd = request.bytes - 1; (low_ones & odd) != 0) {
            const LaneMask misaligned =
                inside & lanes_where([&](unsigned lane) { return (addresses[lane] & odd) != 0; });
            if (misaligned != 0) reject(access, Reason::misaligned, misaligned);
        }
        const StateSpace space = object.region->space;
        if (request.kind != AccessKind::load) {
            if (space == StateSpace::constant || space == StateSpace::param) {
                reject(access, Reason::read_only, inside);
            }
            step.warp->changed_memory |=
                request.kind == AccessKind::store && space != StateSpace::local;
        }

        if (inside != all_lanes) {
            const u32 filler = access.offsets[leader];
            for (unsigned lane = 0; lane < warp_size; ++lane) {
                access.offsets[lane] = has_lane(inside, lane) ? access.offsets[lane] : filler;
            }
        }
        if (space == StateSpace::local) {
            for (unsigned lane = 0; lane < warp_size; ++lane) {
                access.offsets[lane] = address::interleaved(access.offsets[lane], lane);
            }
        }
        access.lanes = inside;
        remaining &= ~inside;
        for (Observer* observer : step.grid->access_observers) observer->on_access(access);
        return true;
    }
    return false;
}

Request request_of(const Step& step, AccessKind kind, unsigned bytes) {
    const Instruction& op = *step.op;
    Request request;
    request.kind = kind;
    request.space = op.space;
    request.bytes = bytes;
    request.lanes = step.lanes;
    request.line = step.line();
    request.is_counted = op.space != StateSpace::param;
    const u64 width = op.space == StateSpace::shared ? low_bits(32) : low_bits(64);
    const auto displace = [&request, width,
                           offset = op.address_offset](const auto* __restrict bases) {
        for (unsigned lane = 0; lane < warp_size; ++lane)
            request.addresses[lane] = (bases[lane] + offset) & width;
    };
    if (op.in[0].kind == Reg::Kind::wide) {
        displace(input<u64>(step, 0));
    } else {
        displace(input<u32>(step, 0));
    }
    step.warp->polled |= op.order != Order::weak;
    return request;
}

Lanes<u64> load_values(const Step& step, const Request& request) {
    Lanes<u64> values{};
    perform(step, request, [&](const Access& access) {
        for (const unsigned lane : each_lane(access.lanes)) {
            std::memcpy(&values[lane], access.region().data + access.offsets[lane], request.bytes);
        }
    });
    return values;
}

void store_values(const Step& step, const Request& request, const Lanes<u64>& values) {
    perform(step, request, [&](const Access& access) {
        for (const unsigned lane : each_lane(access.lanes)) {
            std::memcpy(access.region().data + access.offsets[lane], &values[lane], request.bytes);
        }
    });
}

std::span<u8> peek(const Step& step, unsigned lane, u64 address) {
    const Object object = object_near(step, StateSpace::generic, address);
    const u64 within = address - object.base;
    if (object.region == nullptr || object.region->is_freed() || within >= object.bytes) return {};
    const auto offset = static_cast<u32>(object.offset + within);
    if (object.region->space != StateSpace::local) {
        return {object.region->data + offset, object.bytes - within};
    }
    return {object.region->data + address::interleaved(offset, lane),
            std::min<u64>(16 - offset % 16, object.bytes - within)};
}

}  // namespace warpsim
