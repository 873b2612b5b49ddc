// Shows the device every access of the instrumented code, and the line that made it.

#include "device.hpp"
#include "execution.hpp"
#include "program.hpp"

#include <offload/sanitizer_hooks.hpp>

namespace offload {

void hooks::on_access(const volatile void* address, std::size_t bytes, Use use,
                      const void* caller) {
    const detail::Access access{detail::nobody, use == Use::store || use == Use::atomic_store,
                                use == Use::atomic_load || use == Use::atomic_store,
                                detail::location_of_call(caller)};
    if (detail::Execution* const execution = detail::Execution::current()) {
        // A floating-point update is an atomic load, then a compare-and-swap that GCC hides from
        // us.
        if (access.atomic) {
            execution->count_atomic();
        }
        execution->access({address, bytes}, access);
    } else {
        detail::LockedDevice()->host_access({address, bytes}, access);
    }
}

// On the host, `omp flush` may be half of a signal from one thread to another.
void hooks::on_fence() {
    if (detail::Execution* const execution = detail::Execution::current();
        execution != nullptr && !execution->on_device()) {
        execution->count_atomic();
    }
}

}  // namespace offload
