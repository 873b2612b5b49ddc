// The inclusive prefix sums of each segment of 256 integers.
#include "../timing.cuh"

constexpr int count = size_or_small(1 << 24, 256 * 32);
constexpr int segment = 256;

__global__ void thread_per_segment(const int* input, int* output) {
    int sum = 0;
    for (int i = global_thread() * segment; i < (global_thread() + 1) * segment; ++i) {
        sum += input[i];
        output[i] = sum;
    }
}

__global__ void hillis_steele(const int* input, int* output) {
    __shared__ int sums[segment];
    const unsigned own = threadIdx.x;
    sums[own] = input[global_thread()];
    for (unsigned distance = 1; distance < segment; distance *= 2) {
        __syncthreads();
        const int left = own >= distance ? sums[own - distance] : 0;
        __syncthreads();
        sums[own] += left;
    }
    output[global_thread()] = sums[own];
}

__global__ void brent_kung(const int* input, int* output) {
    __shared__ int sums[segment];
    const unsigned own = threadIdx.x;
    sums[own] = input[global_thread()];
    for (unsigned distance = 1; distance < segment; distance *= 2) {
        __syncthreads();
        const unsigned at = (own + 1) * 2 * distance - 1;
        if (at < segment) sums[at] += sums[at - distance];
    }
    for (unsigned distance = segment / 4; distance > 0; distance /= 2) {
        __syncthreads();
        const unsigned at = (own + 1) * 2 * distance - 1;
        if (at + distance < segment) sums[at + distance] += sums[at];
    }
    __syncthreads();
    output[global_thread()] = sums[own];
}

__global__ void warp_per_segment(const int* input, int* output) {
    const int lane = global_thread() % 32;
    const int first = global_thread() / 32 * segment;
    int carry = 0;
    for (int i = first + lane; i < first + segment; i += 32) {
        int sum = input[i];
        for (int distance = 1; distance < 32; distance *= 2) {
            const int left = __shfl_up_sync(all_lanes, sum, distance);
            if (lane >= distance) sum += left;
        }
        output[i] = carry + sum;
        carry += __shfl_sync(all_lanes, sum, 31);
    }
}

int main() {
    const Array<int> input(count, [](int i) { return 1 + random_bits(i) % 100; });
    Array<int> output(count);
    const auto expected = [&](int last) {
        int sum = 0;
        for (int i = last - last % segment; i <= last; ++i) sum += input[i];
        return sum;
    };
    constexpr int segments = count / segment;

    thread_per_segment<<<segments / 32, 32>>>(input.device(), output.device());
    check("thread_per_segment", output, expected, 0);
    hillis_steele<<<segments, segment>>>(input.device(), output.device());
    check("hillis_steele", output, expected, 0);
    brent_kung<<<segments, segment>>>(input.device(), output.device());
    check("brent_kung", output, expected, 0);
    warp_per_segment<<<segments / 4, 128>>>(input.device(), output.device());
    check("warp_per_segment", output, expected, 0);
}
