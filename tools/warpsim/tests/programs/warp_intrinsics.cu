// Shuffles, votes, matches, warp reductions and the counting barriers.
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

#define ALL 0xffffffffu
enum { SCAN, BUTTERFLY, SEGMENT, BALLOT, VOTES, MATCH, REDUX, SUBSET, BARRIERS, ROWS };

__global__ void exercise(const int* in, unsigned out[][64]) {
    int t = threadIdx.x, lane = t % warpSize, v = in[t];

    int running = v;
    for (int d = 1; d < 32; d <<= 1) {
        int below = __shfl_up_sync(ALL, running, d);
        if (lane >= d) running += below;
    }
    out[SCAN][t] = running;

    double sum = v * 0.5;
    for (int d = 16; d; d >>= 1) sum += __shfl_xor_sync(ALL, sum, d);
    out[BUTTERFLY][t] = (unsigned)(4 * sum);

    int third = __shfl_sync(ALL, v, 3, 8);
    out[SEGMENT][t] = 100 * third + __shfl_down_sync(ALL, v, 2, 16);

    unsigned odd = __ballot_sync(ALL, v & 1);
    out[BALLOT][t] = __popc(odd & ((1u << lane) - 1));
    int any = __any_sync(ALL, v == 22), all = __all_sync(ALL, v < 22), same;
    __match_all_sync(ALL, t / 32, &same);
    out[VOTES][t] = (any != 0) + 2 * (all != 0) + 4 * (same != 0);
    out[MATCH][t] = __match_any_sync(ALL, v % 5);
    int added = __reduce_add_sync(ALL, v);
    out[REDUX][t] = added + 1000 * __reduce_max_sync(ALL, v * lane);

    int leaderValue = 0;
    if (v & 1) leaderValue = __shfl_sync(odd, v, __ffs(odd) - 1);
    __syncwarp();
    out[SUBSET][t] = leaderValue;

    int count = __syncthreads_count(v > 10);
    int every = __syncthreads_and(v >= 0);
    int some = __syncthreads_or(v > 100);
    out[BARRIERS][t] = 4 * count + 2 * (every != 0) + (some != 0);
}

int main() {
    const char* names[ROWS] = {"scan",  "butterfly", "segment", "ballot",  "votes",
                               "match", "redux",     "subset",  "barriers"};
    int values[64], *in;
    unsigned result[ROWS][64], (*out)[64];
    for (int i = 0; i < 64; i++) values[i] = (i * i + 3 * i) % 23;
    CHECK(cudaMalloc(&in, sizeof values));
    CHECK(cudaMalloc(&out, sizeof result));
    CHECK(cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice));
    exercise<<<1, 64>>>(in, out);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(result, out, sizeof result, cudaMemcpyDeviceToHost));
    for (int r = 0; r < ROWS; r++) {
        unsigned hash = 0;
        for (unsigned v : result[r]) hash = hash * 33 + v;
        printf("%-9s thread 13: %u, thread 63: %u, hash %u\n", names[r], result[r][13],
               result[r][63], hash);
    }
    CHECK(cudaFree(in));
    CHECK(cudaFree(out));
    return 0;
}
