// The same points as 12-byte structs, as aligned 16-byte structs and as separate arrays.
#include <cstdio>
#include <cstdlib>
#include <vector>
#define CHECK(call)                                                  \
    do {                                                             \
        cudaError_t e_ = (call);                                     \
        if (e_ != cudaSuccess) {                                     \
            printf("line %d: %s\n", __LINE__, cudaGetErrorName(e_)); \
            exit(1);                                                 \
        }                                                            \
    } while (0)

template <class T>
T* upload(const std::vector<T>& h) {
    T* d;
    CHECK(cudaMalloc(&d, h.size() * sizeof(T)));
    CHECK(cudaMemcpy(d, h.data(), h.size() * sizeof(T), cudaMemcpyHostToDevice));
    return d;
}
template <class T>
std::vector<T> download(const T* d, size_t n) {
    CHECK(cudaGetLastError());
    std::vector<T> h(n);
    CHECK(cudaMemcpy(h.data(), d, n * sizeof(T), cudaMemcpyDeviceToHost));
    return h;
}

struct Point {
    float x, y, z;
};
struct alignas(16) Weighted {
    float x, y, z, w;
};

extern "C" __global__ void aos_one_field(const Point* p, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = p[i].y;
}
extern "C" __global__ void aos_three_fields(const Point* p, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = p[i].x + p[i].y + p[i].z;
}
extern "C" __global__ void aos_aligned_16(const Weighted* p, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    Weighted q = p[i];
    out[i] = (q.x + q.y + q.z) * q.w;
}
extern "C" __global__ void soa_three_arrays(const float* x, const float* y, const float* z,
                                            float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = x[i] + y[i] + z[i];
}

int main() {
    const int n = 2048;
    std::vector<Point> points(n);
    std::vector<Weighted> weighted(n);
    std::vector<float> columns(3 * n);
    for (int i = 0; i < n; i++) {
        float x = i, y = 2 * i, z = 4 * i;
        points[i] = {x, y, z};
        weighted[i] = {x, y, z, 3};
        columns[i] = x;
        columns[n + i] = y;
        columns[2 * n + i] = z;
    }
    Point* p = upload(points);
    Weighted* w = upload(weighted);
    float *c = upload(columns), *out = upload(std::vector<float>(n, -1));
    int bad = 0;
    auto verify = [&](int factor) {
        auto got = download(out, n);
        for (int i = 0; i < n; i++) bad += got[i] != factor * i;
    };
    aos_one_field<<<n / 256, 256>>>(p, out);
    verify(2);
    aos_three_fields<<<n / 256, 256>>>(p, out);
    verify(7);
    aos_aligned_16<<<n / 256, 256>>>(w, out);
    verify(21);
    soa_three_arrays<<<n / 256, 256>>>(c, c + n, c + 2 * n, out);
    verify(7);
    CHECK(cudaFree(p));
    CHECK(cudaFree(w));
    CHECK(cudaFree(c));
    CHECK(cudaFree(out));
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
