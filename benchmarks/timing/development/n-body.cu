// The gravitational potential at each body, from all bodies.
#include "../timing.cuh"

constexpr int bodies = size_or_small(16384, 256);
constexpr int tile = 128;

__host__ __device__ float squared_distance(float4 a, float4 b) {
    const float x = a.x - b.x;
    const float y = a.y - b.y;
    const float z = a.z - b.z;
    return x * x + y * y + z * z + 0.01F;
}

__global__ void root_and_division(const float4* body, float* potential) {
    const float4 own = body[global_thread()];
    float sum = 0;
    for (int i = 0; i < bodies; ++i) sum += body[i].w / sqrtf(squared_distance(own, body[i]));
    potential[global_thread()] = sum;
}

__global__ void double_root(const float4* body, float* potential) {
    const float4 own = body[global_thread()];
    double sum = 0;
    for (int i = 0; i < bodies; ++i) {
        sum += body[i].w * rsqrt(double{squared_distance(own, body[i])});
    }
    potential[global_thread()] = static_cast<float>(sum);
}

__global__ void tiles_in_shared(const float4* body, float* potential) {
    __shared__ float4 others[tile];
    const float4 own = body[global_thread()];
    float sum = 0;
    for (int first = 0; first < bodies; first += tile) {
        others[threadIdx.x] = body[first + threadIdx.x];
        __syncthreads();
        for (const float4& other : others) sum += other.w * rsqrtf(squared_distance(own, other));
        __syncthreads();
    }
    potential[global_thread()] = sum;
}

__global__ void warp_per_body(const float4* body, float* potential) {
    const float4 own = body[global_thread() / 32];
    float sum = 0;
    for (int i = global_thread() % 32; i < bodies; i += 32) {
        sum += body[i].w * rsqrtf(squared_distance(own, body[i]));
    }
    sum = warp_sum(sum);
    if (global_thread() % 32 == 0) potential[global_thread() / 32] = sum;
}

int main() {
    const Array<float4> body(bodies, [](int i) {
        return float4{random_fraction(4 * i), random_fraction(4 * i + 1),
                      random_fraction(4 * i + 2), random_fraction(4 * i + 3)};
    });
    Array<float> potential(bodies);
    const auto expected = [&](int own) {
        double sum = 0;
        for (int i = 0; i < bodies; ++i) {
            sum += body[i].w / std::sqrt(squared_distance(body[own], body[i]));
        }
        return sum;
    };

    root_and_division<<<bodies / 256, 256>>>(body.device(), potential.device());
    check("root_and_division", potential, expected);
    double_root<<<bodies / 64, 64>>>(body.device(), potential.device());
    check("double_root", potential, expected);
    tiles_in_shared<<<bodies / tile, tile>>>(body.device(), potential.device());
    check("tiles_in_shared", potential, expected);
    warp_per_body<<<bodies / 8, 256>>>(body.device(), potential.device());
    check("warp_per_body", potential, expected);
}
