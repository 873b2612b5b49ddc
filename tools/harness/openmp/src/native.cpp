#include "course/openmp.hpp"

namespace course::openmp {

bool simulated() { return false; }

bool run(const std::vector<Array>& /*arrays*/, const std::function<void()>& work) {
    work();
    return true;
}

}  // namespace course::openmp
