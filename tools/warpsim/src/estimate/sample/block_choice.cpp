#include "sample/block_choice.hpp"

#include <cmath>

namespace warpsim {
namespace {

// warpsim does about 10 million units of work in a second.
constexpr double least_sampled_work = 500'000;
constexpr double most_sampled_work = 4'000'000;
constexpr double most_surveyed_work = 16'000'000;
constexpr double most_whole_work = 4'000'000;
// A kernel that loads nothing and does little in each warp makes the data for later kernels.
constexpr double most_generated_work = 60'000'000;
constexpr double most_work_of_generator = 400;
constexpr double wanted_error = 0.01;  // Of the sample's mean.
constexpr double very_uneven = 0.5;    // A variation that calls for a survey.

}  // namespace

BlockChoice::BlockChoice(const LaunchSetup& setup, const PtxOutline& outline, u64 wanted,
                         double effort)
    : grid_(setup.grid),
      warps_per_block_(std::ceil(static_cast<double>(setup.block.volume()) / warp_size)),
      outline_(outline),
      wanted_(wanted),
      effort_(effort) {}

void BlockChoice::on_end(u64 work) {
    const auto amount = static_cast<double>(work);
    work_ += amount;
    squares_ += amount * amount;
    if (++measured_ > 1) return;
    first_work_ = amount;
    if (!outline_.may_wait_for_blocks) plan_special_blocks();
}

double BlockChoice::mean_work() const { return work_ / static_cast<double>(measured_); }

double BlockChoice::variation() const {
    return std::sqrt(std::max(squares_ / work_ / mean_work() - 1, 0.0));
}

bool BlockChoice::takes_from_queue() const {
    return outline_.may_take_from_queue && measured_ > 1 &&
           first_work_ > 20 * (work_ - first_work_) / static_cast<double>(measured_ - 1);
}

// The first block's neighbours, and the two ends of the grid, where most faults are.
void BlockChoice::plan_special_blocks() {
    if (first_work_ * 64 < most_sampled_work * effort_) {
        planned_ = {{0, Role::edge}, {grid_.volume() - 1, Role::edge}};
    }
    if (first_work_ > most_surveyed_work / 2 * effort_) return;
    u64 distance = 1;
    for (const unsigned size : {grid_.x, grid_.y, grid_.z}) {
        if (first_number_ / distance % size > 0) {
            planned_.push_back({first_number_ - distance, Role::neighbour});
        }
        distance *= size;
    }
}

bool BlockChoice::needs_more_samples() const {
    if (measured_ < 2 || (spread_ == 1 && first_work_ < most_surveyed_work)) return true;
    if (work_ + mean_work() > most_sampled_work * effort_) return false;
    return work_ < least_sampled_work * effort_ || measured_ < std::max<u64>(wanted_, 8) ||
           variation() > wanted_error * std::sqrt(measured_);
}

bool BlockChoice::can_run_all() const {
    const double left = mean_work() * static_cast<double>(grid_.volume() - started_count_);
    const bool generates =
        !outline_.loads_global_memory && mean_work() < most_work_of_generator * warps_per_block_;
    return takes_from_queue() ||
           left < (generates ? most_generated_work : most_whole_work) * effort_;
}

// Multiples of irrational numbers cover the grid evenly, wherever the sequence stops.
u64 BlockChoice::next_spread() {
    if (outline_.may_wait_for_blocks || 2 * started_count_ > grid_.volume()) return next_in_order();
    while (true) {
        const auto step = static_cast<double>(spread_++);
        const auto along = [&](unsigned size, double irrational) {
            return static_cast<u64>(std::fmod(0.5 + step * irrational, 1) * size);
        };
        const u64 number =
            along(grid_.x, (std::sqrt(5) - 1) / 2) +
            grid_.x * (along(grid_.y, std::sqrt(2)) + grid_.y * along(grid_.z, std::sqrt(3)));
        if (number >= in_order_ && started_.insert(number).second) return number;
    }
}

u64 BlockChoice::next_in_order() {
    while (started_.contains(in_order_)) ++in_order_;
    return in_order_++;
}

std::optional<BlockChoice::Choice> BlockChoice::next(bool others_wait) {
    if (started_count_ == grid_.volume()) return std::nullopt;
    std::optional<Choice> choice;
    if (others_wait)
        choice = {next_in_order(), started_count_ < wanted_ ? Role::sample : Role::rest};
    for (; !choice && !planned_.empty(); planned_.pop_back()) {
        const Choice& planned = planned_.back();
        if (planned.number >= in_order_ && started_.insert(planned.number).second) choice = planned;
    }
    if (!choice && phase_ == Role::sample && !needs_more_samples()) {
        phase_ = Role::survey;
    }
    if (!choice && phase_ == Role::survey &&
        (variation() < very_uneven || takes_from_queue() || work_ > most_surveyed_work * effort_)) {
        if (!can_run_all()) return std::nullopt;
        phase_ = Role::rest;
    }
    if (!choice) choice = {phase_ == Role::rest ? next_in_order() : next_spread(), phase_};
    if (started_count_++ == 0) first_number_ = choice->number;
    return choice;
}

}  // namespace warpsim
