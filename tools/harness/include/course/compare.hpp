// Comparing a result with its reference. NaN never passes, and a failure names the first wrong
// index.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <iterator>
#include <limits>
#include <string_view>
#include <type_traits>
#include <vector>

namespace course {

// What outputs hold before the answer runs: a NaN, or for other types a value that stands out.
template <typename T>
inline constexpr unsigned char poison_byte = std::is_floating_point_v<T> ? 0xFF : 0xA5;

template <typename T>
T poison() {
    std::array<unsigned char, sizeof(T)> bytes{};
    bytes.fill(poison_byte<T>);
    return std::bit_cast<T>(bytes);
}

template <typename T>
std::vector<T> poisoned(std::size_t count) {
    return std::vector<T>(count, poison<T>());
}

// A view of one number, or of a contiguous container of numbers of any type.
class Values {
public:
    template <typename T>
    requires std::is_arithmetic_v<T> Values(const T& value)
        : Values(&value, 1) {  // NOLINT(*-explicit-*)
        scalar_ = true;
    }

    template <typename Container>
    requires(!std::is_arithmetic_v<Container>)
        Values(const Container& values)  // NOLINT(*-explicit-*)
        : Values(std::data(values), std::size(values)) {}

    template <typename T>
    Values(const T* data, std::size_t size)
        : data_(data),
          size_(size),
          width_(sizeof(T)),
          floating_(std::is_floating_point_v<T>),
          read_([](const void* values, std::size_t index) {
              return static_cast<long double>(static_cast<const T*>(values)[index]);
          }) {}

    // A long double holds every value of every 64-bit type.
    long double operator[](std::size_t index) const { return read_(data_, index); }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool scalar() const { return scalar_; }
    [[nodiscard]] bool floating() const { return floating_; }
    [[nodiscard]] std::size_t width() const { return width_; }
    [[nodiscard]] bool is_poison(std::size_t index) const;

private:
    const void* data_;
    std::size_t size_;
    std::size_t width_;
    bool floating_;
    bool scalar_ = false;
    long double (*read_)(const void*, std::size_t);
};

// A value passes if |got - expected| <= absolute + relative * |expected| + each[index].
struct Tolerance {
    double absolute = 0;
    double relative = 0;
    std::vector<double> each;
};

// The largest relative error of one rounding in T.
template <typename T>
inline constexpr double unit_roundoff = std::numeric_limits<T>::epsilon() / 2;

struct Explain {
    std::size_t columns = 0;  // Of a row-major matrix: the index is shown as a row and a column.
    std::string_view advice;  // A last sentence for the message.
};

void require_equal(std::string_view name, Values got, Values expected, const Explain& explain = {});

void require_close(std::string_view name, Values got, Values expected, const Tolerance& tolerance,
                   const Explain& explain = {});

}  // namespace course
