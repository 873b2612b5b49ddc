#include "course/floors.hpp"

#include <map>
#include <stdexcept>

namespace course {
namespace {

int& opt_outs(Floor floor) {
    static std::map<Floor, int> counts;
    return counts[floor];
}

}  // namespace

OptOut::OptOut(Floor floor, std::string_view reason) : floor_(floor) {
    if (reason.find_first_not_of(' ') == std::string_view::npos) {
        throw std::invalid_argument("An OptOut needs a reason: why may a right answer miss it?");
    }
    ++opt_outs(floor_);
}

OptOut::~OptOut() { --opt_outs(floor_); }

bool applies(Floor floor) { return opt_outs(floor) == 0; }

}  // namespace course
