#include <stdexcept>

#include "device-memory.hpp"
#include "runtime.hpp"

using namespace course;

namespace {

DeviceArray holding(const std::vector<float>& values) {
    DeviceArray array(values.size());
    array.upload(values);
    return array;
}

void require_holds(const DeviceArray& array, const std::vector<float>& values) {
    require(array.size() == values.size(), "size() is {}, but should be {}.", array.size(),
            values.size());
    require_equal("download()", array.download(), values);
}

void require_empty(const DeviceArray& source) {
    require(source.data() == nullptr && source.size() == 0,
            "After a move, the source has a size() of {} and its data() is {}.\nLeave it empty, or "
            "two destructors will free the same memory.",
            source.size(), source.data() == nullptr ? "null" : "not null");
}

// Since the last report was taken.
void require_nothing_allocated_or_copied() {
    const Report report = take_report();
    require_no_faults(report);
    require(report.allocations == 0 &&
                report.bytes_to_device + report.bytes_to_host + report.bytes_on_device == 0,
            "The move allocated or copied memory. It only needs to take the pointer and the size.");
}

// Passes the source on as an rvalue. The class promises what is left in it, so tests look there.
DeviceArray&& moved(DeviceArray& source) { return std::move(source); }

}  // namespace

TEST_CASE("a new array holds zeros, and then what is uploaded") {
    for (const int n : sizes({257, 1, 0, 5000}, {10'000'019})) {
        CAPTURE(n);
        run_on_device([&] {
            DeviceArray array(n);
            // Fresh memory is often zero by luck. warpsim can tell, once a kernel uses it.
            const auto amount = random_value<float>(1, 100);
            array.add(amount);
            require_holds(array, std::vector<float>(n, amount));
            const std::vector<float> values = random_values<float>(n, -100, 100);
            array.upload(values);
            require_holds(array, values);
        });
    }
}

TEST_CASE("the array lies in device memory, which the constructor clears") {
    const int n = 300'007;
    cudaPointerAttributes where{};
    const Report report = run_on_device([&] {
        const DeviceArray array(n);
        require_success(cudaPointerGetAttributes(&where, array.data()), "cudaPointerGetAttributes");
    });
    require(where.type == cudaMemoryTypeDevice || where.type == cudaMemoryTypeManaged,
            "data() points into host memory. Allocate the array with cudaMalloc.");
    if (!simulated()) return;
    // warpsim cannot tell which managed memory was never written, so look for the clearing itself.
    if (where.type == cudaMemoryTypeManaged) {
        require(
            !report.operations.empty(),
            "Nothing clears the array, and new managed memory need not hold zeros.\nAllocate it "
            "with cudaMalloc, and clear it with cudaMemset.");
    }
    run_on_device([&] {
        DeviceArray array(n);
        array.add(1);
        require_holds(array, std::vector<float>(n, 1));
    });
}

TEST_CASE("the destructor frees the memory, also when an exception passes") {
    run_on_device([] {
        REQUIRE_THROWS_AS(DeviceArray(100).upload({1, 2, 3}), std::invalid_argument);
    });
    require_no_leaks();
}

TEST_CASE("the move constructor hands the memory over") {
    const std::vector<float> values = random_values<float>(33, -100, 100);
    run_on_device([&] {
        DeviceArray source = holding(values);
        const float* const memory = source.data();
        require_no_faults(take_report());
        const DeviceArray target(moved(source));
        require_nothing_allocated_or_copied();
        require(target.data() == memory, "The new array must take the source's own pointer.");
        require_empty(source);
        require_holds(target, values);
    });
    require_no_leaks();
}

TEST_CASE("move assignment frees the old memory and takes the new") {
    const std::vector<float> values = random_values<float>(33, -100, 100);
    run_on_device([&] {
        DeviceArray source = holding(values);
        DeviceArray target(500);
        const float* const memory = source.data();
        require_no_faults(take_report());
        target = moved(source);
        require_nothing_allocated_or_copied();
        require(target.data() == memory, "The target must take the source's own pointer.");
        require_empty(source);
        require_holds(target, values);
    });
    require_no_leaks();
}

TEST_CASE("an empty array can be moved too") {
    run_on_device([] {
        DeviceArray empty(0);
        DeviceArray source(moved(empty));
        DeviceArray target(500);
        target = moved(source);
        require(target.size() == 0 && target.data() == nullptr,
                "The source was empty, so the target must be empty now. Its size() is {}.",
                target.size());
    });
    require_no_leaks();
}

TEST_CASE("moving an array into itself changes nothing") {
    const std::vector<float> values = random_values<float>(33, -100, 100);
    run_on_device([&] {
        DeviceArray array = holding(values);
        array = moved(array);
        require_holds(array, values);
    });
    require_no_leaks();
}

TEST_CASE("an allocation that the device cannot meet throws") {
    if (under_sanitizer()) return;
    bool thrown = false;
    try {
        const DeviceArray array(std::size_t{1} << 48);
    } catch (const std::runtime_error&) {
        thrown = true;
    }
    take_report();
    course::clear_errors();
    require(thrown,
            "An array of 2^48 floats was made without complaint.\nPass the status of "
            "cudaMalloc to check().");
}
