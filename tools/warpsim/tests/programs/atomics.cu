// Every atomic function, used so that the final values do not depend on the order of the threads.
#include <cstdio>
#include <cstdlib>
#include <cuda/atomic>
#define CHECK(call)                                                  \
    do {                                                             \
        cudaError_t e_ = (call);                                     \
        if (e_ != cudaSuccess) {                                     \
            printf("line %d: %s\n", __LINE__, cudaGetErrorName(e_)); \
            exit(1);                                                 \
        }                                                            \
    } while (0)

struct Totals {
    int add, sub, low, high, exchanged, viaRef, bins[4];
    unsigned both, either, parity, up, down, product;
    unsigned long long wide, handedBack;
    long long wideLow;
    float halves;
    double quarters;
};

__global__ void update(Totals* t) {
    __shared__ int bins[4];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (threadIdx.x < 4) bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd_block(&bins[i * i % 7 % 4], 1);
    atomicAdd(&t->add, i);
    atomicSub(&t->sub, 3);
    atomicMin(&t->low, (i - 100) * (i - 300));
    atomicMax(&t->high, i * 37 % 1001);
    atomicAnd(&t->both, ~(1u << i % 11));
    atomicOr(&t->either, 1u << i % 13 * 2);
    atomicXor(&t->parity, i * 2654435761u);
    atomicInc(&t->up, 99);
    atomicDec(&t->down, 49);
    atomicAdd(&t->wide, 1ULL << i % 50);
    atomicMin(&t->wideLow, -10000000000LL * i);
    atomicAdd(&t->halves, 0.5f);
    atomicAdd_system(&t->quarters, 0.25 * (i % 5));
    // Whatever the order, each value is either handed back once or left in the slot.
    atomicAdd(&t->handedBack, (unsigned long long)atomicExch(&t->exchanged, i + 1));
    if (threadIdx.x % 16 == 0) {
        unsigned seen = 1, expected;
        do {
            expected = seen;
            seen = atomicCAS(&t->product, expected, expected * (2 * i + 3));
        } while (seen != expected);
    }
    cuda::atomic_ref<int, cuda::thread_scope_device>(t->viaRef).fetch_add(
        2, cuda::memory_order_relaxed);
    __syncthreads();
    if (threadIdx.x < 4) atomicAdd(&t->bins[threadIdx.x], bins[threadIdx.x]);
}

int main() {
    Totals h = {}, *d;
    h.both = ~0u;
    h.product = 1;
    CHECK(cudaMalloc(&d, sizeof h));
    CHECK(cudaMemcpy(d, &h, sizeof h, cudaMemcpyHostToDevice));
    update<<<4, 128>>>(d);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost));
    printf("add %d, sub %d, min %d, max %d, atomic_ref %d\n", h.add, h.sub, h.low, h.high,
           h.viaRef);
    printf("and %08x, or %08x, xor %08x, inc %u, dec %u\n", h.both, h.either, h.parity, h.up,
           h.down);
    printf("exch %llu, cas %u, add64 %llu, min64 %lld\n", h.handedBack + h.exchanged, h.product,
           h.wide, h.wideLow);
    printf("float %.4g, double %.4g, bins %d %d %d %d\n", h.halves, h.quarters, h.bins[0],
           h.bins[1], h.bins[2], h.bins[3]);
    CHECK(cudaFree(d));
    return 0;
}
