// Runs every form on a real GPU and prints h100.txt: the code, a tab, and a digest of its results,
// or the results themselves if it is approximate. With --values it prints the results of all, so
// that the test can name the operands behind a digest that differs.
#include <cuda.h>

#include <iostream>
#include <stdexcept>

#include "forms.hpp"

using namespace warpsim;

namespace {

void check(CUresult status, const std::string& what) {
    if (status != CUDA_SUCCESS)
        throw std::runtime_error(what + ": CUDA error " + std::to_string(status));
}

std::vector<u64> run_on_gpu(const test::Form& form) {
    const std::vector<u64> operands = test::operands_for(form);
    std::vector<u64> results(test::cases_per_form);
    CUmodule module = nullptr;
    CUfunction kernel = nullptr;
    CUdeviceptr in = 0;
    CUdeviceptr out = 0;
    check(cuModuleLoadData(&module, test::ptx_for(form).c_str()), form.code);
    check(cuModuleGetFunction(&kernel, module, "form"), form.code);
    check(cuMemAlloc(&in, operands.size() * sizeof(u64)), "allocate");
    check(cuMemAlloc(&out, results.size() * sizeof(u64)), "allocate");
    check(cuMemcpyHtoD(in, operands.data(), operands.size() * sizeof(u64)), "upload");
    std::array<void*, 2> arguments = {&in, &out};
    check(cuLaunchKernel(kernel, test::cases_per_form / 256, 1, 1, 256, 1, 1, 0, nullptr,
                         arguments.data(), nullptr),
          form.code);
    check(cuMemcpyDtoH(results.data(), out, results.size() * sizeof(u64)), form.code);
    check(cuMemFree(in), "free");
    check(cuMemFree(out), "free");
    check(cuModuleUnload(module), "unload");
    for (u64& result : results) result = test::normalised(form, result);
    return results;
}

}  // namespace

int main(int argc, char** argv) {
    const bool all_values = argc > 1 && std::string_view(argv[1]) == "--values";
    CUcontext context = nullptr;
    check(cuInit(0), "start");
    check(cuDevicePrimaryCtxRetain(&context, 0), "start");
    check(cuCtxSetCurrent(context), "start");
    for (const test::Form& form : test::all_forms()) {
        std::vector<u64> results = run_on_gpu(form);
        if (!all_values && !form.is_approximate) results = {test::digest_of(results)};
        std::cout << form.code << '\t' << std::hex;
        for (const u64 result : results) std::cout << ' ' << result;
        std::cout << '\n';
    }
}
