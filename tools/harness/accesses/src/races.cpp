#include "course/accesses.hpp"

namespace course::accesses {

bool RaceFinder::races(std::uintptr_t address, Use use, std::uint64_t loop,
                       std::uint64_t iteration) {
    if (use == Use::atomic) return false;
    Users& users = users_[address];
    if (users.loop != loop) users = {.loop = loop, .first = iteration};
    users.shared = users.shared || users.first != iteration;
    users.written = users.written || use == Use::write;
    return users.shared && users.written;
}

}  // namespace course::accesses
