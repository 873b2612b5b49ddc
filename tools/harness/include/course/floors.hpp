// The floors: what every answer must do, whatever the exercise. A limit on waste is met by doing
// nothing, so each model's checked run also enforces these. See docs/writing-an-exercise.md.
#pragma once

#include <string_view>

namespace course {

enum class Floor {
    on_device,     // Kernels read the inputs and write the outputs. The host does not do the work.
    many_threads,  // No thread, or small group of threads, does most of the work.
    many_blocks,   // Several blocks, teams, gangs or work-groups have work.
};

// Switches a floor off for as long as this object lives. At namespace scope, that is the whole
// test. `reason` says why a right answer may miss the floor, and must not be empty.
class OptOut {
public:
    OptOut(Floor floor, std::string_view reason);
    OptOut(const OptOut&) = delete;
    OptOut& operator=(const OptOut&) = delete;
    ~OptOut();

private:
    Floor floor_;
};

// False while an OptOut for the floor exists.
bool applies(Floor floor);

}  // namespace course
