#include <optional>

#include "error-handling.hpp"
#include "runtime.hpp"

using namespace course;

namespace {

constexpr std::size_t too_many = std::size_t{1} << 48;

// What `work` throws. The faults that it provokes are wanted, so warpsim's record is dropped.
std::optional<CudaError> error_of(const std::function<void()>& work) {
    std::optional<CudaError> error;
    try {
        work();
    } catch (const CudaError& thrown) {
        error = thrown;
    }
    take_report();
    return error;
}

struct Lookup {
    static constexpr int table_size = 77;

    explicit Lookup(const std::vector<int>& wanted)
        : host_indices(wanted), indices("indices", wanted), out("out", wanted.size()) {}
    explicit Lookup(int n) : Lookup(random_values<int>(n, 0, table_size - 1)) {}

    void run(int block_size) const {
        gather(table.data(), table_size, indices.data(), out.data(), static_cast<int>(out.size()),
               block_size);
    }

    void require_works(int block_size, std::string_view advice) const {
        const auto error = error_of([&] { run(block_size); });
        if (error) fail(fmt::format("gather threw \"{}\".\n{}", error->what(), advice));
        std::vector<float> expected(out.size());
        for (std::size_t i = 0; i < out.size(); ++i) expected[i] = host_table[host_indices[i]];
        require_equal("out", out.to_host(), expected);
    }

    std::vector<float> host_table = random_values<float>(table_size, -100, 100);
    std::vector<int> host_indices;
    DeviceBuffer<float> table{"table", host_table};
    DeviceBuffer<int> indices;
    DeviceBuffer<float> out;
};

}  // namespace

TEST_CASE("check throws for a failure, and says what and why") {
    require(!error_of([] { check(cudaSuccess, "resting"); }), "check threw for cudaSuccess.");
    for (const cudaError_t status :
         {cudaErrorInvalidValue, cudaErrorMemoryAllocation, cudaErrorIllegalAddress}) {
        const std::string doing = fmt::format("loading frame {}", random_value<int>(1, 999));
        const auto error = error_of([&] { check(status, doing); });
        if (!error) fail(fmt::format("check threw nothing for {}.", cudaGetErrorName(status)));
        require(error->code == status, "The exception's code is {}, but should be {}.",
                cudaGetErrorName(error->code), cudaGetErrorName(status));
        for (const std::string& part : {doing, std::string(cudaGetErrorString(status))}) {
            require(std::string(error->what()).find(part) != std::string::npos,
                    "The message is \"{}\", which lacks \"{}\".", error->what(), part);
        }
    }
}

TEST_CASE("gather works for good input") {
    for (const int n : sizes({257, 1, 3001}, {5'000'011})) {
        CAPTURE(n);
        const Lookup lookup(n);
        run_on_device([&] { lookup.run(96); });
        lookup.require_works(1024, "A block may have 1,024 threads.");
    }
    Lookup(0).require_works(256, "With n = 0 the grid has no blocks, which CUDA refuses.");
}

TEST_CASE("gather works for a long array") {
    const Lookup lookup(long_length(300'007));
    run_on_device([&] { lookup.run(128); });
    lookup.require_works(128, "Launch enough blocks for all n elements.");
}

TEST_CASE("try_allocate returns memory when there is enough") {
    run_on_device([] {
        float* const memory = try_allocate(1000);
        require(memory != nullptr, "try_allocate(1000) returned null.");
        require_success(cudaMemset(memory, 0, 1000 * sizeof(float)), "cudaMemset");
        require_success(cudaFree(memory), "cudaFree");
        float* const large = try_allocate(std::size_t{1} << 26);
        require(large != nullptr, "try_allocate(2^26) returned null, but 256 MiB do fit.");
        require_success(cudaFree(large), "cudaFree");
    });
}

TEST_CASE("a lack of memory gives null, and leaves no error behind") {
    if (under_sanitizer()) return;
    const Lookup lookup(100);
    // Under Windows, a real GPU's driver may lend some of the host's memory.
    std::vector<std::size_t> counts = {too_many};
    if (simulated()) counts.push_back(warpsim::DeviceModel{}.memory_bytes / sizeof(float) - 1);
    for (const std::size_t count : counts) {
        const float* memory = nullptr;
        const auto error = error_of([&] { memory = try_allocate(count); });
        require(!error && memory == nullptr,
                "The device has no room for {} floats, so try_allocate must return null, and not "
                "throw.",
                count);
        const cudaError_t left = cudaPeekAtLastError();
        require(left == cudaSuccess,
                "The last error is still {}, and the next launch would be blamed for it.\nReset it "
                "in try_allocate.",
                cudaGetErrorName(left));
        lookup.require_works(256, "Nothing is wrong with this launch.");
    }
}

TEST_CASE("a launch that is refused throws") {
    if (under_sanitizer()) return;
    const Lookup lookup(5000);
    require(error_of([&] { lookup.run(2048); }).has_value(),
            "Blocks of 2,048 threads are too large, so the kernel never ran, yet gather threw "
            "nothing.\nWaiting does not report this. Ask for the last error.");
    lookup.require_works(256,
                         "That is the error of the launch before. Reading it should reset it.");
}

// This comes last, because a real GPU does not recover.
TEST_CASE("a kernel that fails as it runs throws, and so does what follows") {
    if (under_sanitizer()) return;
    std::vector<int> indices = random_values<int>(1000, 0, Lookup::table_size - 1);
    indices[random_value<int>(0, 999)] = Lookup::table_size;
    const Lookup lookup(indices);
    const auto error = error_of([&] { lookup.run(256); });
    if (!error) {
        fail(
            "An index was outside the table, yet gather threw nothing.\nThe launch returns before "
            "the kernel runs. Wait for it, and check the status of the wait.");
    }
    require(error->code == cudaErrorAssert, "The code is {}, but should be cudaErrorAssert.",
            cudaGetErrorName(error->code));
    require(error_of([] { try_allocate(1000); }).has_value(),
            "The device is broken, yet try_allocate threw nothing.\nReturn null for "
            "cudaErrorMemoryAllocation alone.");
    course::clear_errors();
}
