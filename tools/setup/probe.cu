// Set-up compiles and links this file, to find an nvcc and a host compiler that work together.
#include <cmath>
#include <vector>

__global__ void reciprocal_root(float* values) { values[0] = rsqrtf(values[0]); }

int main() {
    std::vector<float> values(1, std::sqrt(4.0F));
    reciprocal_root<<<1, 1>>>(values.data());
}
