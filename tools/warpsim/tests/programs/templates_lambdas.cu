// Generic map and fold kernels, used with several element types, functors and device lambdas.
#include <iostream>
#include <stdexcept>
#include <vector>

static void must(cudaError_t e) {
    if (e != cudaSuccess) throw std::runtime_error(cudaGetErrorString(e));
}

template <typename T>
class DeviceArray {
    T* ptr_ = nullptr;
    size_t size_;

public:
    explicit DeviceArray(size_t size) : size_(size) { must(cudaMalloc(&ptr_, size * sizeof(T))); }
    DeviceArray(const DeviceArray&) = delete;
    ~DeviceArray() { cudaFree(ptr_); }
    T* get() const { return ptr_; }
    std::vector<T> toHost() const {
        std::vector<T> v(size_);
        must(cudaMemcpy(v.data(), ptr_, size_ * sizeof(T), cudaMemcpyDeviceToHost));
        return v;
    }
};

template <typename F>
__global__ void forEachIndex(int n, F f) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) f(i);
}

template <int Threads, typename T, typename Op>
__global__ void __launch_bounds__(Threads)
    fold(const T* __restrict__ in, int n, T identity, Op op, T* __restrict__ out) {
    __shared__ T partial[Threads];
    T acc = identity;
    for (int i = threadIdx.x; i < n; i += Threads) acc = op(acc, in[i]);
    partial[threadIdx.x] = acc;
#pragma unroll
    for (int half = Threads / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            partial[threadIdx.x] = op(partial[threadIdx.x], partial[threadIdx.x + half]);
    }
    if (threadIdx.x == 0) *out = partial[0];
}

struct Larger {
    template <typename T>
    __device__ T operator()(T a, T b) const {
        return a < b ? b : a;
    }
};

template <typename T>
void report(const char* label, T scale) {
    const int n = 777;
    DeviceArray<T> values(n), results(2);
    T* v = values.get();
    forEachIndex<<<3, 96>>>(n, [=] __device__(int i) {
        auto wave = [i](int period) { return i % period - period / 3; };
        v[i] = static_cast<T>(wave(29) * scale);
    });
    fold<128><<<1, 128>>>(
        v, n, T(0), [] __device__(T a, T b) { return T(a + b); }, results.get());
    fold<64><<<1, 64>>>(v, n, T(0), Larger{}, results.get() + 1);
    must(cudaGetLastError());
    auto r = results.toHost();
    std::cout << label << ": sum " << (long long)r[0] << ", max " << (long long)r[1] << "\n";
}

int main() {
    report<short>("short", 3);
    report<long long>("long long", 10000000000LL);
    report<float>("float", 2.0f);
    report<double>("double", 1e6);
    return 0;
}
