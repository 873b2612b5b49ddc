// The names of OpenCL's statuses, and the usual causes of those that learners meet.
#include <CL/cl_ext.h>
#include <fmt/format.h>

#include <array>

#include "course/opencl_messages.hpp"

namespace course::opencl {
namespace {

struct Status {
    int code;
    std::string_view name;
    std::string_view cause;
};

#define STATUS(code, cause) \
    Status { code, #code, cause }

constexpr std::array statuses{
    STATUS(CL_DEVICE_NOT_FOUND, "The platform has no device of that type."),
    STATUS(CL_DEVICE_NOT_AVAILABLE, ""),
    STATUS(CL_COMPILER_NOT_AVAILABLE, ""),
    STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE, "The device is out of memory."),
    STATUS(CL_OUT_OF_RESOURCES, "On a GPU this often follows a kernel's out-of-bounds access."),
    STATUS(CL_OUT_OF_HOST_MEMORY, ""),
    STATUS(CL_PROFILING_INFO_NOT_AVAILABLE,
           "The queue needs CL_QUEUE_PROFILING_ENABLE, and the command must have completed."),
    STATUS(CL_MEM_COPY_OVERLAP, ""),
    STATUS(CL_IMAGE_FORMAT_MISMATCH, ""),
    STATUS(CL_IMAGE_FORMAT_NOT_SUPPORTED, ""),
    STATUS(CL_BUILD_PROGRAM_FAILURE, "The build log says why."),
    STATUS(CL_MAP_FAILURE, ""),
    STATUS(CL_MISALIGNED_SUB_BUFFER_OFFSET, ""),
    STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "A command that it waited for failed."),
    STATUS(CL_COMPILE_PROGRAM_FAILURE, ""),
    STATUS(CL_LINKER_NOT_AVAILABLE, ""),
    STATUS(CL_LINK_PROGRAM_FAILURE, ""),
    STATUS(CL_DEVICE_PARTITION_FAILED, ""),
    STATUS(CL_KERNEL_ARG_INFO_NOT_AVAILABLE, ""),
    STATUS(CL_INVALID_VALUE, "For a copy: is offset + size, in bytes, within the buffer?"),
    STATUS(CL_INVALID_DEVICE_TYPE, ""),
    STATUS(CL_INVALID_PLATFORM, ""),
    STATUS(CL_INVALID_DEVICE, ""),
    STATUS(CL_INVALID_CONTEXT, "The queue, the program and the buffers must share one context."),
    STATUS(CL_INVALID_QUEUE_PROPERTIES, ""),
    STATUS(CL_INVALID_COMMAND_QUEUE, ""),
    STATUS(CL_INVALID_HOST_PTR, "A host pointer goes with CL_MEM_COPY_HOST_PTR, and only with it."),
    STATUS(CL_INVALID_MEM_OBJECT, ""),
    STATUS(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, ""),
    STATUS(CL_INVALID_IMAGE_SIZE, ""),
    STATUS(CL_INVALID_SAMPLER, ""),
    STATUS(CL_INVALID_BINARY, ""),
    STATUS(CL_INVALID_BUILD_OPTIONS, ""),
    STATUS(CL_INVALID_PROGRAM, ""),
    STATUS(CL_INVALID_PROGRAM_EXECUTABLE, "Call build() on the program before making a kernel."),
    STATUS(CL_INVALID_KERNEL_NAME, "The program has no __kernel function of that name."),
    STATUS(CL_INVALID_KERNEL_DEFINITION, ""),
    STATUS(CL_INVALID_KERNEL, ""),
    STATUS(CL_INVALID_ARG_INDEX, "The kernel has fewer parameters. They are counted from 0."),
    STATUS(CL_INVALID_ARG_VALUE,
           "A __global pointer takes a cl::Buffer, and a __local pointer takes cl::Local(bytes)."),
    STATUS(CL_INVALID_ARG_SIZE,
           "The argument's type must be the parameter's: a std::size_t does not fit an int."),
    STATUS(CL_INVALID_KERNEL_ARGS, "Every parameter of the kernel needs a setArg."),
    STATUS(CL_INVALID_WORK_DIMENSION, ""),
    STATUS(CL_INVALID_WORK_GROUP_SIZE,
           "The global size counts work-items, not groups, and must be a multiple of the local "
           "size in each dimension. A group must also fit the device."),
    STATUS(CL_INVALID_WORK_ITEM_SIZE, "One side of the work-group is too long for the device."),
    STATUS(CL_INVALID_GLOBAL_OFFSET, ""),
    STATUS(CL_INVALID_EVENT_WAIT_LIST, "Does the list hold an event that no command has set?"),
    STATUS(CL_INVALID_EVENT, "A cl::Event is empty until you pass its address to an enqueue call."),
    STATUS(CL_INVALID_OPERATION, ""),
    STATUS(CL_INVALID_GL_OBJECT, ""),
    STATUS(CL_INVALID_BUFFER_SIZE, "A buffer cannot be empty, nor larger than the device allows."),
    STATUS(CL_INVALID_MIP_LEVEL, ""),
    STATUS(CL_INVALID_GLOBAL_WORK_SIZE, "No side of the range may be 0."),
    STATUS(CL_INVALID_PROPERTY, ""),
    STATUS(CL_INVALID_IMAGE_DESCRIPTOR, ""),
    STATUS(CL_INVALID_COMPILER_OPTIONS, ""),
    STATUS(CL_INVALID_LINKER_OPTIONS, ""),
    STATUS(CL_INVALID_DEVICE_PARTITION_COUNT, ""),
    STATUS(CL_PLATFORM_NOT_FOUND_KHR, "The loader found no driver."),
};

#undef STATUS

}  // namespace

std::string describe_status(std::string_view call, int status) {
    for (const auto& [code, name, cause] : statuses) {
        if (code != status) continue;
        return fmt::format("{} failed with {} ({}).{}{}", call, name, code,
                           cause.empty() ? "" : "\n", cause);
    }
    return fmt::format("{} failed with status {}, which OpenCL 1.2 does not name.", call, status);
}

}  // namespace course::opencl
