#include "device.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <chrono>
#include <stdexcept>

namespace bench {

RungFunction* load_entry(const std::string& module, std::string ladder) {
    std::replace(ladder.begin(), ladder.end(), '-', '_');
    // RTLD_LOCAL, because many rungs have functions of the same name.
    void* library = dlopen(module.c_str(), RTLD_NOW | RTLD_LOCAL);
    void* entry = library == nullptr ? nullptr : dlsym(library, ("run_" + ladder).c_str());
    if (entry == nullptr) throw std::runtime_error(dlerror());
    return reinterpret_cast<RungFunction*>(entry);
}

double seconds_taken(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace bench
