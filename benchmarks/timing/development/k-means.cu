// The two steps of k-means: the distance to the nearest centre, and the sums of each cluster.
#include <algorithm>

#include "../timing.cuh"

constexpr int points = size_or_small(1 << 20, 256);
constexpr int features = 16;
constexpr int clusters = 32;

__host__ __device__ float nearest(const float* point, int stride, const float* centres) {
    float best = 1e30F;
    for (int cluster = 0; cluster < clusters; ++cluster) {
        float distance = 0;
        for (int k = 0; k < features; ++k) {
            const float difference = point[k * stride] - centres[cluster * features + k];
            distance += difference * difference;
        }
        best = fminf(best, distance);
    }
    return best;
}

__global__ void point_major(const float* data, const float* centres, float* distance) {
    distance[global_thread()] = nearest(&data[global_thread() * features], 1, centres);
}

__global__ void feature_major(const float* data, const float* centres, float* distance) {
    __shared__ float copy[clusters * features];
    for (unsigned i = threadIdx.x; i < clusters * features; i += blockDim.x) copy[i] = centres[i];
    __syncthreads();
    distance[global_thread()] = nearest(&data[global_thread()], points, copy);
}

__global__ void sums_in_global(const float* data, const int* cluster, float* sums) {
    const int i = global_thread();
    for (int k = 0; k < features; ++k) {
        atomicAdd(&sums[cluster[i] * features + k], data[k * points + i]);
    }
}

__global__ void sums_in_shared(const float* data, const int* cluster, float* sums) {
    __shared__ float partial[clusters * features];
    for (unsigned k = threadIdx.x; k < clusters * features; k += blockDim.x) partial[k] = 0;
    __syncthreads();
    for (unsigned i = global_thread(); i < points; i += gridDim.x * blockDim.x) {
        for (int k = 0; k < features; ++k) {
            atomicAdd(&partial[cluster[i] * features + k], data[k * points + i]);
        }
    }
    __syncthreads();
    for (unsigned k = threadIdx.x; k < clusters * features; k += blockDim.x) {
        atomicAdd(&sums[k], partial[k]);
    }
}

int main() {
    const Array<float> data(points * features, random_fraction);
    const Array<float> centres(clusters * features, [](int i) { return random_fraction(-2 - i); });
    const Array<int> cluster(points, [](int i) { return random_bits(i) % clusters; });
    Array<float> distance(points);
    Array<float> sums(clusters * features);
    const auto expected_sum = [&](int at) {
        double sum = 0;
        for (int i = 0; i < points; ++i) {
            if (cluster[i] == at / features) sum += data[at % features * points + i];
        }
        return sum;
    };

    point_major<<<points / 256, 256>>>(data.device(), centres.device(), distance.device());
    check("point_major", distance,
          [&](int i) { return nearest(&data[i * features], 1, &centres[0]); });
    feature_major<<<points / 256, 256>>>(data.device(), centres.device(), distance.device());
    check("feature_major", distance, [&](int i) { return nearest(&data[i], points, &centres[0]); });
    sums_in_global<<<points / 256, 256>>>(data.device(), cluster.device(), sums.device());
    check("sums_in_global", sums, expected_sum, 1e-3);
    sums_in_shared<<<std::min(points / 256, 528), 256>>>(data.device(), cluster.device(),
                                                         sums.device());
    check("sums_in_shared", sums, expected_sum, 1e-3);
}
