// Catch2 replaces the handlers of fatal signals during each test case, and a packaged Catch2 has no
// switch for that. warpsim needs its own to explain a host access to device memory. So test
// programs are linked with --wrap, which sends Catch2's calls here and leaves shared libraries'
// calls alone.
#include <csignal>

// NOLINTBEGIN(*-reserved-identifier,cert-dcl*,readability-identifier-naming): the linker's names
extern "C" int __wrap_sigaction(int /*signal*/, const struct sigaction* /*action*/,
                                struct sigaction* /*previous*/) {
    return 0;
}

extern "C" int __wrap_sigaltstack(const stack_t* /*stack*/, stack_t* /*previous*/) { return 0; }
// NOLINTEND(*-reserved-identifier,cert-dcl*,readability-identifier-naming)
