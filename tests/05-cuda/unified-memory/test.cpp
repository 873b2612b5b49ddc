#include "runtime.hpp"
#include "unified-memory.hpp"

using namespace course;

namespace {

HostArray managed(const std::string& name, const std::vector<float>& values) {
    void* memory = nullptr;
    require_success(cudaMallocManaged(&memory, values.size() * sizeof(float)), "cudaMallocManaged");
    name_buffer(memory, name);
    HostArray array(static_cast<float*>(memory), values.size(),
                    [](float* data) { cudaFree(data); });
    array.assign(values);
    return array;
}

struct Signal {
    explicit Signal(int n) : Signal(random_values<float>(n, -100, 100)) {}
    explicit Signal(const std::vector<float>& given)
        : values(given),
          in(managed("in", values)),
          out(managed("out", poisoned<float>(values.size()))) {}

    void run() {
        peak = amplify(in.data(), out.data(), static_cast<int>(values.size()), gain, stream.get());
    }

    // One multiplication rounds the same way on every device, so there is no tolerance.
    void check() const {
        std::vector<float> expected = values;
        for (float& value : expected) value *= gain;
        require_equal("out", out.values(), expected);
        require_equal("the peak", peak, std::ranges::max(expected));
    }

    std::vector<float> values;
    HostArray in;
    HostArray out;
    Stream stream;
    float gain = random_value<float>(2, 9);
    float peak = 0;
};

void check_amplified(const std::vector<float>& values) {
    const std::size_t n = values.size();
    CAPTURE(n);
    Signal signal(values);
    run_on_device([&] { signal.run(); });
    signal.check();
}

// How many different bytes of the array these prefetches move.
std::uint64_t bytes_moved(const std::vector<Operation>& prefetches, const std::string& name) {
    std::vector<warpsim::BufferUse> parts;
    for (const Operation& prefetch : prefetches) {
        if (prefetch.buffers.front().name == name) parts.push_back(prefetch.buffers.front());
    }
    std::ranges::sort(parts, {}, &warpsim::BufferUse::offset);
    std::uint64_t bytes = 0;
    std::uint64_t reached = 0;
    for (const warpsim::BufferUse& part : parts) {
        const std::uint64_t end = std::max(reached, part.offset + part.bytes);
        bytes += end - std::max(reached, part.offset);
        reached = end;
    }
    return bytes;
}

}  // namespace

TEST_CASE("the host sees the amplified signal") {
    for (const int n : sizes({257, 1, 10'007}, {5'000'011})) {
        check_amplified(random_values<float>(n, -100, 100));
    }
}

TEST_CASE("the peak may be negative, and may be the first or the last element") {
    for (const int at : {0, 999}) {
        std::vector<float> values = random_values<float>(1000, -100, -2);
        values[at] = -1;
        check_amplified(values);
    }
}

TEST_CASE("the gain may be negative") {
    Signal signal(1000);
    signal.gain = -signal.gain;
    run_on_device([&] { signal.run(); });
    signal.check();
}

TEST_CASE("amplify follows the work that is already in its stream") {
    if (!simulated()) return;
    Signal signal(300);
    const Marker marker;
    const Report report = run_on_device([&] {
        marker.put_in(signal.stream);
        signal.run();
    });
    const std::vector<Operation> kernels = operations(report, OperationKind::kernel);
    require(!kernels.empty(), "No kernel ran. Keep the launch of `scale`.");
    require(happens_before(report.operations.front(), kernels.front()),
            "The kernel may start before the caller's earlier work has ended.\nLaunch it in "
            "`stream`.");
}

TEST_CASE("pages move ahead of their use") {
    if (!simulated()) return;
    const int n = 10'007;
    CAPTURE(n);
    Signal signal(n);
    const Stream later;
    const Marker marker;
    // An idle stream's work is ordered only after what the host has waited for.
    const Report report = run_on_device([&] {
        signal.run();
        marker.put_in(later);
    });
    const std::vector<Operation> kernels = operations(report, OperationKind::kernel);
    require(kernels.size() == 1, "You launched {} kernels. Keep the one.", kernels.size());
    const Operation& kernel = kernels.front();
    const Operation returned = operations(report, OperationKind::memset).back();
    const std::uint64_t array = signal.in.bytes();

    std::vector<Operation> ahead = operations(report, OperationKind::prefetch_to_device);
    std::erase_if(ahead, [&](const Operation& other) { return !happens_before(other, kernel); });
    for (const std::string name : {"in", "out"}) {
        require(
            bytes_moved(ahead, name) == array,
            "bytes of `{}` prefetched to the device before the kernel: you have {}, the goal is "
            "{}.\nThe kernel touches all of `in` and all of `out`. Prefetch both, in its stream.",
            name, bytes_moved(ahead, name), array);
        report_count(fmt::format("bytes of `{}` prefetched to the device", name),
                     static_cast<double>(bytes_moved(ahead, name)), GoalKind::exactly,
                     static_cast<double>(array));
    }

    const std::vector<Operation> back = operations(report, OperationKind::prefetch_to_host);
    require(bytes_moved(back, "in") == 0,
            "You prefetch `in` to the host, but the host reads only `out`.");
    const auto is_early = [&](const Operation& other) { return !happens_before(kernel, other); };
    require(std::ranges::none_of(back, is_early),
            "A prefetch to the host may come before the kernel has ended, and take away pages that "
            "it needs.\nQueue it after the kernel, in the same stream.");
    require(bytes_moved(back, "out") == array,
            "bytes of `out` prefetched to the host after the kernel: you have {}, the goal is {}.\n"
            "The host reads all of `out`.",
            bytes_moved(back, "out"), array);
    report_count("bytes of `out` prefetched to the host",
                 static_cast<double>(bytes_moved(back, "out")), GoalKind::exactly,
                 static_cast<double>(array));
    for (const Operation& prefetch : back) {
        require(happens_before(prefetch, returned),
                "The host reads `out` while its prefetch may still be under way.\nQueue the "
                "prefetch first, and then wait.");
    }
}

TEST_CASE("amplify does not wait for other streams") {
    if (!simulated()) return;
    Signal signal(300);
    const std::array<Stream, 2> others;
    const Marker first;
    const Marker second;
    const Report report = run_on_device([&] {
        first.put_in(others[0]);
        signal.run();
        second.put_in(others[1]);
    });
    const std::vector<Operation> memsets = operations(report, OperationKind::memset);
    require(may_overlap(memsets.front(), memsets.back()),
            "Another stream had work of its own, and amplify waited for that too.\nWait for "
            "`stream` alone.");
}

TEST_CASE("out is what the kernel computed") {
    require_result_comes_through(
        warpsim::Space::global, [] { check_amplified(random_values<float>(1000, -100, 100)); },
        "So the host computed it. Let the kernel scale the signal.");
}

TEST_CASE("a long signal is amplified too") {
    check_amplified(random_values<float>(long_length(300'007), -100, 100));
}

TEST_CASE("8 million floats", "[.time]") {
    expect_work({.bytes_loaded = 4 << 23, .bytes_stored = 4 << 23});
    Signal signal(1 << 23);
    time_on_host([&] {
        signal.in.assign(signal.values);  // Brings the pages back to the host, as new input would.
        signal.run();
    });
    signal.check();
}
