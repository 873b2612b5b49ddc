// Random inputs. One seed, from COURSE_SEED, decides them all.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "course/verdict.hpp"

namespace course {

std::uint64_t seed();

namespace detail {
double random_real(double low, double high);
std::int64_t random_integer(std::int64_t low, std::int64_t high);
}  // namespace detail

// From `low` to `high`, both included.
template <typename T>
T random_value(std::type_identity_t<T> low, std::type_identity_t<T> high) {
    if constexpr (std::is_floating_point_v<T>) {
        return static_cast<T>(detail::random_real(low, high));
    } else {
        return static_cast<T>(detail::random_integer(static_cast<std::int64_t>(low),
                                                     static_cast<std::int64_t>(high)));
    }
}

// The results of `count` calls of `draw`. A student waits for an estimate, so there the values
// repeat after about a million. The period is prime: no row, tile or block lines up with it.
template <typename T, typename Draw>
std::vector<T> drawn_values(std::size_t count, Draw draw, bool repeats = estimating()) {
    constexpr std::size_t period = 1'000'003;
    std::vector<T> fresh(repeats ? std::min(count, period) : count);
    for (T& value : fresh) value = draw();
    if (fresh.size() == count) return fresh;
    std::vector<T> values;
    values.reserve(count);
    while (values.size() < count) {
        values.insert(values.end(), fresh.begin(),
                      fresh.begin() + std::min(period, count - values.size()));
    }
    return values;
}

template <typename T>
std::vector<T> random_values(std::size_t count, std::type_identity_t<T> low,
                             std::type_identity_t<T> high) {
    return drawn_values<T>(count, [&] { return random_value<T>(low, high); });
}

}  // namespace course
