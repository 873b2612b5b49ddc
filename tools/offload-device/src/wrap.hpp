// The linker's --wrap sends some of the program's calls to the device. The list is in
// CMakeLists.txt.
#pragma once

#include "execution.hpp"
#include "program.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses)

/// Outside an Execution the call goes on to the library. Inside one, which is `execution`, the
/// last arguments take its place.
#define WRAP_DECLARED(Result, name, parameters, arguments, ...)                              \
    extern "C" Result __wrap_##name parameters {                                             \
        offload::detail::Execution* const execution = offload::detail::Execution::current(); \
        return execution == nullptr ? name arguments : static_cast<Result>((__VA_ARGS__));   \
    }

/// The same for a function that no header here declares.
#define WRAP(Result, name, parameters, arguments, ...) \
    extern "C" Result name parameters;                 \
    WRAP_DECLARED(Result, name, parameters, arguments, __VA_ARGS__)

#define CALLER offload::detail::location_of_call(__builtin_return_address(0))

// NOLINTEND(bugprone-macro-parentheses)
