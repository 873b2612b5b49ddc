// Where a value that was never set came from, and what to tell the student about it.
#pragma once

#include "exec/grid.hpp"

namespace warpsim {

struct Origin {
    enum class Kind : u8 { variable, memory, absent_lane };
    Kind kind = Kind::variable;
    LineId line = 0;
    Object object;
    unsigned thread = 0;

    // These are for memory.
    bool is_partly_set = false;
    bool is_row_padding = false;
    LineId pending_copy = 0;  // The cp.async that is still to write it.
};

Origin origin_of(const Access& load, unsigned lane, bool is_partly_set);

// Whether all bytes of what this load or atomic reads matter.
bool is_used_as_number(const Step& step);

// `lane` does `verb` with the value.
Diagnosis diagnose_unset(const Step& step, unsigned lane, const Origin& origin,
                         std::string_view verb);

}  // namespace warpsim
