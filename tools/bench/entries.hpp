// From rungs to things that the worker can load.
#pragma once

#include <string>
#include <vector>

#include "ladders.hpp"
#include "options.hpp"

namespace bench {

// A rung with one block shape.
struct Entry {
    const Ladder* ladder = nullptr;
    const Rung* rung = nullptr;
    Shape shape;
    bool reshaped = false;  // The shape is not the one that the file has.
    fs::path source;
    fs::path module;    // Empty for a back end of the heat solver.
    std::string fault;  // Once it has one, it is run no more.
};

bool has_solutions();

// Where the rung's file is. It may not exist.
fs::path source_of(const Rung& rung, bool mine);

// What this machine lacks for the rung. Empty if nothing.
std::string obstacle(const Rung& rung, const Options& options);

// The file's own shape comes first.
std::vector<Entry> entries_of(const Ladder& ladder, const Rung& rung, const Options& options);

// Builds the modules, on all cores. An entry that does not compile gets a fault.
void build_modules(std::vector<Entry>& entries, const Options& options);

}  // namespace bench
