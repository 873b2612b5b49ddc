// One warp's load and store of 4, 8 and 16 bytes a lane, under many patterns of index and mask.
#include <cstdio>
#include <random>

struct Pattern {
    unsigned char index[32];
    unsigned lanes;
};

template <class T>
__global__ void shared_pattern(Pattern pattern, T* data) {
    __shared__ T tile[128];
    const unsigned lane = threadIdx.x;
    const bool takes_part = (pattern.lanes >> lane & 1) != 0;
    for (unsigned row = 0; row < 4; ++row) tile[32 * row + lane] = data[lane];
    __syncthreads();
    if (takes_part) data[lane] = tile[pattern.index[lane]];
    __syncthreads();
    if (takes_part) tile[pattern.index[lane]] = data[32];
    __syncthreads();
    data[lane] = tile[lane];
}

unsigned index_for(unsigned style, unsigned lane, std::mt19937& random) {
    const unsigned any = random() % 128;
    const unsigned indices[] = {lane,
                                0,
                                lane / 2,
                                lane % 2,
                                lane / 4,
                                lane % 4,
                                lane % 8,
                                lane % 16,
                                lane / 16,
                                lane / 8 * 32,
                                lane / 4 * 2 + lane % 2,
                                lane % 3,
                                lane < 16 ? lane / 2 : lane,
                                lane * 4,
                                any,
                                any % 8};
    return indices[style];
}

int main() {
    std::mt19937 random(7);
    float4* data = nullptr;
    cudaMalloc(&data, 33 * sizeof(float4));
    cudaMemset(data, 0, 33 * sizeof(float4));
    for (const unsigned lanes : {0xFFFFFFFFU, 0x0000FFFFU, 0x55555555U, 0x00FF00FFU, 0x00000001U}) {
        for (unsigned style = 0; style < 16; ++style) {
            Pattern pattern{{}, lanes};
            for (unsigned lane = 0; lane < 32; ++lane)
                pattern.index[lane] = index_for(style, lane, random);
            shared_pattern<<<1, 32>>>(pattern, reinterpret_cast<float*>(data));
            shared_pattern<<<1, 32>>>(pattern, reinterpret_cast<double*>(data));
            shared_pattern<<<1, 32>>>(pattern, data);
        }
    }
    std::puts(cudaFree(data) == cudaSuccess ? "ok" : "wrong");
    return 0;
}
