// Lets a test read the message with which one of the support's checks would fail.
#pragma once

#include <course/verdict.hpp>
#include <functional>
#include <stdexcept>
#include <string>

namespace course {

// Empty if `check` does not fail.
inline std::string failure_of(const std::function<void()>& check) {
    detail::failure_handler() = [](const std::string& text) { throw std::runtime_error(text); };
    std::string message;
    try {
        check();
    } catch (const std::runtime_error& error) {
        message = error.what();
    }
    detail::failure_handler() = nullptr;
    return message;
}

}  // namespace course
