// Reads what ptxas -v says of a kernel:
//   Function properties for NAME
//       16 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
//   Used 12 registers, ...
#pragma once

#include <charconv>
#include <string>
#include <string_view>

namespace warpsim {

struct Resources {
    unsigned registers = 32;  // Unless ptxas has said.
    unsigned spill_bytes = 0;
    unsigned stack_bytes = 0;
    unsigned register_limit = 0;  // The file's -maxrregcount, if it has one.
};

inline Resources resources_of(const std::string& symbol, std::string_view log) {
    Resources found;
    std::size_t start = log.find("Function properties for " + symbol + "\n");
    if (start == std::string_view::npos) return found;
    const auto number_before = [&](std::string_view words, unsigned& number) {
        const std::size_t end = log.find(words, start);
        if (end == std::string_view::npos) return;
        std::from_chars(log.data() + log.find_last_not_of("0123456789", end - 1) + 1,
                        log.data() + end, number);
    };
    number_before(" bytes stack frame", found.stack_bytes);
    number_before(" bytes spill stores", found.spill_bytes);
    number_before(" registers", found.registers);
    start = 0;
    number_before(" of maxrregcount option", found.register_limit);
    return found;
}

}  // namespace warpsim
