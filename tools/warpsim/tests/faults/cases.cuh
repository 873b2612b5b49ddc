// Each case is a small program with one mistake, which `fixed` corrects: PROGRAM CASE [fixed].
// A comment "// <- CASE: KIND" marks a line that the report must name. "KIND?" is a warning.
#pragma once

#include <functional>
#include <map>
#include <string>

using Cases = std::map<std::string, std::function<void(bool)>>;

inline Cases& cases() {
    static Cases all;
    return all;
}

#define CASE(name)                                                             \
    void case_##name(bool fixed);                                              \
    const bool registered_##name = cases().emplace(#name, case_##name).second; \
    void case_##name(bool fixed)

// The optimiser must see each variant as a student would have written it.
#define LAUNCH(kernel, blocks, threads, ...) (fixed ? kernel<true> : kernel<false>)<<<blocks, threads>>>(__VA_ARGS__)

// Device memory, cleared unless asked otherwise.
template <class T>
struct Buffer {
    explicit Buffer(size_t count, bool cleared = true) {
        cudaMalloc(&data, count * sizeof(T));
        if (cleared) cudaMemset(data, 0, count * sizeof(T));
    }
    Buffer(const Buffer&) = delete;
    ~Buffer() { cudaFree(data); }
    T* data = nullptr;
};

int main(int argc, char** argv) {  // NOLINT(misc-definitions-in-headers)
    cases().at(argv[1])(argc > 2);
    cudaDeviceSynchronize();
}
