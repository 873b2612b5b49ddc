#include "course/random.hpp"

#include <cstdlib>
#include <random>
#include <string>

namespace course {
namespace {

std::mt19937_64& engine() {
    static std::mt19937_64 instance(seed());
    return instance;
}

}  // namespace

std::uint64_t seed() {
    const char* text = std::getenv("COURSE_SEED");
    return text != nullptr ? std::stoull(text) : 1;
}

double detail::random_real(double low, double high) {
    return std::uniform_real_distribution<double>(low, high)(engine());
}

std::int64_t detail::random_integer(std::int64_t low, std::int64_t high) {
    return std::uniform_int_distribution<std::int64_t>(low, high)(engine());
}

}  // namespace course
