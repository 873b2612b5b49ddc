// Random inputs. One seed, from COURSE_SEED, decides them all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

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

template <typename T>
std::vector<T> random_values(std::size_t count, std::type_identity_t<T> low,
                             std::type_identity_t<T> high) {
    std::vector<T> values(count);
    for (T& value : values) value = random_value<T>(low, high);
    return values;
}

}  // namespace course
