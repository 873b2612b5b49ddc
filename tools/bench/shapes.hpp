// A block's shape is a constant in the rung's source. Another is tried by compiling an edited copy,
// so exercises need no parameters for it, and tiles in shared memory change size with it.
#pragma once

#include <string>

namespace bench {

struct Shape {
    int x = 0;  // 0: not known.
    int y = 1;

    bool operator==(const Shape&) const = default;
};

// Where the shape stands in a file: after `before`, and up to the next `;` or `)`.
struct Knob {
    enum Sets {
        x,       // 256
        y,       // 8, with the x of `fixed`, or else 32
        square,  // 16
        both     // 32, 8
    };

    std::string before;  // Empty: the shape is `fixed`.
    Sets sets = x;
    Shape fixed;
};

// An unknown shape if the knob is not there, or is more than plain numbers.
Shape read_shape(const std::string& source, const Knob& knob);

// For a source whose shape is known.
std::string with_shape(std::string source, const Knob& knob, Shape shape);

// "256", "32 x 8", or nothing.
std::string to_string(Shape shape);

}  // namespace bench
