// Copies between the host and the device. They depend on the host as much as on the GPU.
#include <cstring>

#include "support.cuh"

namespace {

constexpr std::size_t bytes = 64 * mebibyte;

void measure_both_ways(Gpu& gpu, char* host, const char* to_device, const char* to_host) {
    const Buffer<char> device(bytes);
    const auto rate = [](void* to, const void* from) {
        return bytes / seconds_of([&] { check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault)); });
    };
    std::memset(host, 1, bytes);
    gpu.set(to_device, rate(device.data(), host));
    std::memset(host, 0, bytes);
    gpu.set(to_host, rate(host, device.data()));
    require(std::count(host, host + bytes, 1) == bytes, to_host);
}

double small_copy_seconds(char* pinned) {
    constexpr int copies = 200;
    const Buffer<char> device(copies);
    std::memset(pinned, 1, copies);
    const double seconds = seconds_of([&] {
        for (int i = 0; i < copies; ++i) {
            check(cudaMemcpyAsync(device.data() + i, pinned + i, 1, cudaMemcpyHostToDevice));
        }
    });
    require(device.sum() == copies, "small copies");
    return seconds / copies;
}

__global__ void add_one(char* data) { ++data[global_thread()]; }

// The pages start on the host, and each one moves when a kernel first uses it.
double page_fault_rate() {
    char* managed = nullptr;
    check(cudaMallocManaged(&managed, bytes));
    const double seconds = median_of([&] {
        std::memset(managed, 1, bytes);
        return seconds_once([&] { add_one<<<bytes / 256, 256>>>(managed); });
    });
    require(std::count(managed, managed + bytes, 2) == bytes, "a kernel on managed memory");
    check(cudaFree(managed));
    return bytes / seconds;
}

}  // namespace

void measure_copies(Gpu& gpu) {
    std::vector<char> pageable(bytes);
    measure_both_ways(gpu, pageable.data(), "pageable_to_device_bytes_per_second",
                      "pageable_to_host_bytes_per_second");
    char* pinned = nullptr;
    check(cudaMallocHost(&pinned, bytes));
    measure_both_ways(gpu, pinned, "pinned_to_device_bytes_per_second",
                      "pinned_to_host_bytes_per_second");
    gpu.set("copy_seconds", small_copy_seconds(pinned));
    check(cudaFreeHost(pinned));
    gpu.set("page_fault_bytes_per_second", page_fault_rate());
}
