// Drivers' compilers print "1 error generated." with no context. The build log says it better.
#include <CL/cl.h>
#include <fcntl.h>
#include <unistd.h>

// NOLINTBEGIN(*-reserved-identifier,cert-dcl*,readability-identifier-naming): the linker's names
extern "C" {

decltype(clBuildProgram) __real_clBuildProgram;

cl_int __wrap_clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                             const char* options, void (*notify)(cl_program, void*), void* data) {
    const int saved = dup(STDERR_FILENO);
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, STDERR_FILENO);
    const cl_int status = __real_clBuildProgram(program, count, devices, options, notify, data);
    dup2(saved, STDERR_FILENO);
    close(nowhere);
    close(saved);
    return status;
}

}  // extern "C"
// NOLINTEND(*-reserved-identifier,cert-dcl*,readability-identifier-naming)
