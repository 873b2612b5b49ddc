// The commands that are programs of their own, for --help. The script ./course builds the CMake
// target course-NAME and hands over to it.
#pragma once

#include <array>

namespace course {

struct Tool {
    const char* name;
    const char* audience;  // Its heading in --help.
    const char* summary;
};

inline constexpr const char* for_students = "Doing the exercises";
inline constexpr const char* for_programs = "Running and measuring";
inline constexpr const char* for_instructors = "Teaching and writing";

inline constexpr std::array tools = {
    Tool{"init", for_students, "Start a workspace of your own in a new folder"},
    Tool{"bench", for_programs, "Time each ladder, from naive to tuned to library"},
    Tool{"plot", for_programs, "Draw the CSV files of bench or of NVBench"},
    Tool{"grade", for_instructors, "Grade a class's submissions"},
    Tool{"export", for_instructors, "Write the student edition, or a Gradescope autograder"},
    Tool{"book", for_instructors, "Typeset the book"},
    Tool{"slides", for_instructors, "Typeset the lecture slides"},
};

}  // namespace course
