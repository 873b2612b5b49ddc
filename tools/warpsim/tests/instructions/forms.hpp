// The instructions whose results are compared with an H100's, and the operands that they are given.
#pragma once

#include <string>
#include <vector>

#include "ptx/types.hpp"

namespace warpsim::test {

// PTX that reads registers 1 to 4 and writes register 0, of the families h (16 bits), r (32), d
// (64) and p (predicates). `cell` points at 8 bytes of global memory that are the thread's own.
struct Form {
    std::string code;
    Type result;
    std::vector<Type> inputs;
    bool is_approximate = false;
};

constexpr unsigned cases_per_form = 1024;
constexpr unsigned operands_per_case = 4;

std::vector<Form> all_forms();

// A module whose kernel `form(in, out)` runs one case in each thread.
std::string ptx_for(const Form& form);

// Every pair of the types' edge values, then seeded random ones.
std::vector<u64> operands_for(const Form& form);

// Drops spare bits and makes all NaNs one: PTX does not promise their payloads.
u64 normalised(const Form& form, u64 result);

u64 digest_of(const std::vector<u64>& results);

}  // namespace warpsim::test
