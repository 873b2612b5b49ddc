// With --default-stream per-thread, CUDA's headers add _ptds or _ptsz to the names of these
// functions. In such a call, the null stream is the calling thread's own.
#include <utility>

#include "runtime/runtime.hpp"

using namespace warpsim;

namespace {

template <auto Function, class... Parameters>
cudaError_t on_own_stream(Parameters... arguments) {
    const bool before = std::exchange(host_thread().is_in_per_thread_call, true);
    const cudaError_t status = Function(arguments...);
    host_thread().is_in_per_thread_call = before;
    return status;
}

}  // namespace

// A template's instance cannot have a C name. An indirect function can, and the loader resolves it.
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is a declarator
#define WARPSIM_PER_THREAD(name, plain)                                         \
    extern "C" [[gnu::visibility("hidden")]] decltype(&(plain)) find_##name() { \
        return on_own_stream<plain>;                                            \
    }                                                                           \
    WARPSIM_EXPORT decltype(plain) name __attribute__((ifunc("find_" #name)))
// NOLINTEND(bugprone-macro-parentheses)

WARPSIM_PER_THREAD(cudaMemcpy_ptds, cudaMemcpy);
WARPSIM_PER_THREAD(cudaMemcpy2D_ptds, cudaMemcpy2D);
WARPSIM_PER_THREAD(cudaMemcpy3D_ptds, cudaMemcpy3D);
WARPSIM_PER_THREAD(cudaMemcpyFromSymbol_ptds, cudaMemcpyFromSymbol);
WARPSIM_PER_THREAD(cudaMemcpyToSymbol_ptds, cudaMemcpyToSymbol);
WARPSIM_PER_THREAD(cudaMemset_ptds, cudaMemset);
WARPSIM_PER_THREAD(cudaMemset2D_ptds, cudaMemset2D);
WARPSIM_PER_THREAD(cudaMemset3D_ptds, cudaMemset3D);
WARPSIM_PER_THREAD(cudaEventRecord_ptsz, cudaEventRecord);
WARPSIM_PER_THREAD(cudaEventRecordWithFlags_ptsz, cudaEventRecordWithFlags);
WARPSIM_PER_THREAD(cudaFreeAsync_ptsz, cudaFreeAsync);
WARPSIM_PER_THREAD(cudaGraphLaunch_ptsz, cudaGraphLaunch);
WARPSIM_PER_THREAD(cudaGraphUpload_ptsz, cudaGraphUpload);
WARPSIM_PER_THREAD(cudaLaunchCooperativeKernel_ptsz, cudaLaunchCooperativeKernel);
WARPSIM_PER_THREAD(cudaLaunchHostFunc_ptsz, cudaLaunchHostFunc);
WARPSIM_PER_THREAD(cudaLaunchKernel_ptsz, cudaLaunchKernel);
WARPSIM_PER_THREAD(cudaLaunchKernelExC_ptsz, cudaLaunchKernelExC);
WARPSIM_PER_THREAD(cudaMallocAsync_ptsz, cudaMallocAsync);
WARPSIM_PER_THREAD(cudaMemPrefetchAsync_ptsz, cudaMemPrefetchAsync);
WARPSIM_PER_THREAD(cudaMemcpy2DAsync_ptsz, cudaMemcpy2DAsync);
WARPSIM_PER_THREAD(cudaMemcpy3DAsync_ptsz, cudaMemcpy3DAsync);
WARPSIM_PER_THREAD(cudaMemcpyAsync_ptsz, cudaMemcpyAsync);
WARPSIM_PER_THREAD(cudaMemcpyFromSymbolAsync_ptsz, cudaMemcpyFromSymbolAsync);
WARPSIM_PER_THREAD(cudaMemcpyToSymbolAsync_ptsz, cudaMemcpyToSymbolAsync);
WARPSIM_PER_THREAD(cudaMemset2DAsync_ptsz, cudaMemset2DAsync);
WARPSIM_PER_THREAD(cudaMemsetAsync_ptsz, cudaMemsetAsync);
WARPSIM_PER_THREAD(cudaStreamAddCallback_ptsz, cudaStreamAddCallback);
WARPSIM_PER_THREAD(cudaStreamAttachMemAsync_ptsz, cudaStreamAttachMemAsync);
WARPSIM_PER_THREAD(cudaStreamBeginCapture_ptsz, cudaStreamBeginCapture);
WARPSIM_PER_THREAD(cudaStreamEndCapture_ptsz, cudaStreamEndCapture);
WARPSIM_PER_THREAD(cudaStreamGetFlags_ptsz, cudaStreamGetFlags);
WARPSIM_PER_THREAD(cudaStreamGetPriority_ptsz, cudaStreamGetPriority);
WARPSIM_PER_THREAD(cudaStreamIsCapturing_ptsz, cudaStreamIsCapturing);
WARPSIM_PER_THREAD(cudaStreamQuery_ptsz, cudaStreamQuery);
WARPSIM_PER_THREAD(cudaStreamSynchronize_ptsz, cudaStreamSynchronize);
WARPSIM_PER_THREAD(cudaStreamWaitEvent_ptsz, cudaStreamWaitEvent);
WARPSIM_PER_THREAD(__cudaLaunchKernel_ptsz, cudaLaunchKernel);
