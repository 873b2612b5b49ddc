// What stdpar_watched.hpp, in the answer, says to the test. Outside stdpar::run these do nothing.
// They are part of each answer, so they are outside `course`, which `course grade` keeps for tests.
#pragma once

#include <cstddef>
#include <cstdint>

namespace stdpar_marks {

constexpr std::size_t most_kinds_of_work = 8;

bool is_watching();

// Lives as long as one of TBB's parallel loops. `body` is the library's, not the answer's.
struct Loop {
    explicit Loop(const void* body = nullptr, std::size_t size = 0);
    Loop(const Loop&) = delete;
    Loop& operator=(const Loop&) = delete;
    ~Loop();

    std::uint64_t number;
    std::uintptr_t own;
    std::size_t bytes;
    std::uint64_t longest[most_kinds_of_work] = {};  // NOLINT(modernize-avoid-c-arrays)
};

// Lives while one thread does the fewest `elements` that the loop will hand out.
struct Piece {
    Piece(Loop& parent, std::size_t size);
    Piece(const Piece&) = delete;
    Piece& operator=(const Piece&) = delete;
    ~Piece();

    Loop& loop;
    std::size_t elements;
    std::uint64_t number;
    Piece* outer;
    bool has_synchronized = false;
    std::uint64_t work[most_kinds_of_work] = {};  // NOLINT(modernize-avoid-c-arrays)
};

}  // namespace stdpar_marks
