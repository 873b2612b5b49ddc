// Captures a fork and join across two streams into a graph, then replays it with new inputs.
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

const int N = 200;

__global__ void affine(const int* in, int* out, int scale, int shift) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) out[i] = scale * in[i] + shift;
}

__global__ void dot(const int* a, const int* b, int* sum) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) atomicAdd(sum, a[i] * b[i]);
}

int main() {
    int *host, *pool;
    CHECK(cudaMallocHost(&host, (N + 1) * sizeof(int)));
    CHECK(cudaMalloc(&pool, (3 * N + 1) * sizeof(int)));
    int *in = pool, *left = pool + N, *right = pool + 2 * N, *sum = pool + 3 * N;
    cudaStream_t trunk, branch;
    cudaEvent_t forked, joined;
    CHECK(cudaStreamCreate(&trunk));
    CHECK(cudaStreamCreate(&branch));
    CHECK(cudaEventCreate(&forked));
    CHECK(cudaEventCreate(&joined));

    cudaGraph_t graph;
    CHECK(cudaStreamBeginCapture(trunk, cudaStreamCaptureModeGlobal));
    CHECK(cudaMemcpyAsync(in, host, N * sizeof(int), cudaMemcpyHostToDevice, trunk));
    CHECK(cudaMemsetAsync(sum, 0, sizeof(int), trunk));
    CHECK(cudaEventRecord(forked, trunk));
    CHECK(cudaStreamWaitEvent(branch, forked));
    affine<<<2, 128, 0, trunk>>>(in, left, 2, 1);
    affine<<<2, 128, 0, branch>>>(in, right, -1, 30);
    CHECK(cudaEventRecord(joined, branch));
    CHECK(cudaStreamWaitEvent(trunk, joined));
    dot<<<2, 128, 0, trunk>>>(left, right, sum);
    CHECK(cudaMemcpyAsync(host + N, sum, sizeof(int), cudaMemcpyDeviceToHost, trunk));
    CHECK(cudaStreamEndCapture(trunk, &graph));
    CHECK(cudaGetLastError());

    size_t nodes;
    cudaGraphExec_t runnable;
    CHECK(cudaGraphGetNodes(graph, nullptr, &nodes));
    CHECK(cudaGraphInstantiate(&runnable, graph, 0));
    printf("%zu nodes\n", nodes);
    for (int round = 1; round <= 3; round++) {
        for (int i = 0; i < N; i++) host[i] = i % (10 * round);
        CHECK(cudaGraphLaunch(runnable, trunk));
        CHECK(cudaStreamSynchronize(trunk));
        printf("round %d: %d\n", round, host[N]);
    }
    CHECK(cudaGraphExecDestroy(runnable));
    CHECK(cudaGraphDestroy(graph));
    CHECK(cudaEventDestroy(forked));
    CHECK(cudaEventDestroy(joined));
    CHECK(cudaStreamDestroy(trunk));
    CHECK(cudaStreamDestroy(branch));
    CHECK(cudaFreeHost(host));
    CHECK(cudaFree(pool));
    return 0;
}
