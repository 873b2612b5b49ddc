// Divergent loops: the number of iterations for each pixel of the Mandelbrot set.
#include "../timing.cuh"

constexpr int side = size_or_small(2048, 32);
constexpr int limit = size_or_small(400, 30);

// Every product is fused by hand or stands alone, so the host rounds as the device does.
template <typename Real>
__host__ __device__ int iterations(int pixel) {
    const int row = pixel / side;
    const Real real = static_cast<Real>(3 * (pixel % side) - 2 * side) / side;
    const Real imaginary = static_cast<Real>(2 * row - side) / side;
    Real x = 0;
    Real y = 0;
    int count = 0;
    for (; count < limit && std::fma(x, x, y * y) < 4; ++count) {
        const Real next_x = std::fma(x, x, std::fma(-y, y, real));
        y = std::fma(2 * x, y, imaginary);
        x = next_x;
    }
    return count;
}

__global__ void single_precision(int* image) {
    image[global_thread()] = iterations<float>(global_thread());
}

__global__ void double_precision(int* image) {
    image[global_thread()] = iterations<double>(global_thread());
}

__global__ void scattered_pixels(int* image) {
    const int pixel = static_cast<int>(global_thread() * 2654435761U % (side * side));
    image[pixel] = iterations<float>(pixel);
}

__global__ void grid_stride(int* image) {
    for (int pixel = global_thread(); pixel < side * side; pixel += 32 * side) {
        image[pixel] = iterations<float>(pixel);
    }
}

int main() {
    Array<int> image(side * side);

    single_precision<<<side * side / 256, 256>>>(image.device());
    check("single_precision", image, iterations<float>, 0);
    double_precision<<<side * side / 256, 256>>>(image.device());
    check("double_precision", image, iterations<double>, 0);
    scattered_pixels<<<side * side / 256, 256>>>(image.device());
    check("scattered_pixels", image, iterations<float>, 0);
    grid_stride<<<side / 2, 64>>>(image.device());
    check("grid_stride", image, iterations<float>, 0);
}
