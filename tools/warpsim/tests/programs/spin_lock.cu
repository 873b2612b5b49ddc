// Spin locks guard plain updates: one lock in global memory, and one contended by the lanes of a
// warp.
#include <cstdio>
#include <cstdlib>
#define CHECK(call)                                                  \
    do {                                                             \
        cudaError_t e_ = (call);                                     \
        if (e_ != cudaSuccess) {                                     \
            printf("line %d: %s\n", __LINE__, cudaGetErrorName(e_)); \
            exit(1);                                                 \
        }                                                            \
    } while (0)

struct Ledger {
    int lock, entries, balance, biggest;
};

__global__ void deposit(Ledger* ledger) {
    __shared__ int blockLock, blockAmount;
    if (threadIdx.x == 0) blockLock = blockAmount = 0;
    __syncthreads();

    if (threadIdx.x % 8 == 0) {
        for (bool done = false; !done;) {
            if (atomicCAS(&blockLock, 0, 1) == 0) {
                __threadfence_block();
                blockAmount += (blockIdx.x + 1) * threadIdx.x % 41;
                __threadfence_block();
                atomicExch(&blockLock, 0);
                done = true;
            }
        }
    }
    __syncthreads();

    if (threadIdx.x == 0) {
        while (atomicCAS(&ledger->lock, 0, 1) != 0) __nanosleep(20);
        __threadfence();
        volatile Ledger* l = ledger;
        l->entries = l->entries + 1;
        l->balance = l->balance + blockAmount;
        if (blockAmount > l->biggest) l->biggest = blockAmount;
        __threadfence();
        atomicExch(&ledger->lock, 0);
    }
}

int main() {
    Ledger h, *d;
    CHECK(cudaMalloc(&d, sizeof h));
    CHECK(cudaMemset(d, 0, sizeof h));
    for (int blocks : {5, 24}) {
        deposit<<<blocks, 64>>>(d);
        CHECK(cudaGetLastError());
        CHECK(cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost));
        printf("entries %d, balance %d, biggest %d, lock %d\n", h.entries, h.balance, h.biggest,
               h.lock);
    }
    CHECK(cudaFree(d));
    return 0;
}
