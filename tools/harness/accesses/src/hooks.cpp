// Passes the accesses of code that is compiled with -fsanitize=thread to the observer.
#include <offload/sanitizer_hooks.hpp>

#include "course/accesses.hpp"

namespace course::accesses {
namespace {

Observer current = nullptr;
thread_local int hidden = 0;

void observe(const volatile void* address, Use use) {
    const Observer observer = __atomic_load_n(&current, __ATOMIC_ACQUIRE);
    if (observer == nullptr || hidden > 0) return;
    const Unobserved unobserved;
    observer(reinterpret_cast<std::uintptr_t>(address), use);
}

}  // namespace

void set_observer(Observer observer) { __atomic_store_n(&current, observer, __ATOMIC_RELEASE); }

Unobserved::Unobserved() { ++hidden; }
Unobserved::~Unobserved() { --hidden; }

}  // namespace course::accesses

void offload::hooks::on_access(const volatile void* address, std::size_t /*bytes*/, Use use,
                               const void* /*caller*/) {
    namespace accesses = course::accesses;
    if (use == Use::load) accesses::observe(address, accesses::Use::read);
    if (use == Use::store) accesses::observe(address, accesses::Use::write);
    if (use == Use::atomic_store) accesses::observe(address, accesses::Use::atomic);
}

void offload::hooks::on_fence() {}
