// Checks that a starter and its solution are the same code outside the starter's gaps.
#pragma once

#include <string>
#include <string_view>

namespace course {

// A gap opens at a `// TODO` comment. If `// END TODO` comes before the next gap, the code between
// is in the gap too; otherwise the gap is empty.
bool has_gap(std::string_view starter);

// Says where the two part ways. Empty if they do not.
std::string find_drift(std::string_view starter, std::string_view solution);

}  // namespace course
