#include <chrono>
#include <optional>
#include <thread>

#include "events.hpp"
#include "runtime.hpp"

using namespace course;

namespace {

HostArray pinned(const std::vector<float>& values) {
    void* memory = nullptr;
    require_success(cudaMallocHost(&memory, values.size() * sizeof(float)), "cudaMallocHost");
    HostArray array(static_cast<float*>(memory), values.size(),
                    [](float* data) { cudaFreeHost(data); });
    array.assign(values);
    return array;
}

// A caller that keeps everything in one stream, and never waits.
struct Caller {
    explicit Caller(int n)
        : host_a(pinned(random_values<float>(n, 2, 1000))),
          host_b(pinned(random_values<float>(n, -30, 30))),
          host_out(pinned(poisoned<float>(n))),
          a("a", random_values<float>(n, 2, 1000)),
          b("b", random_values<float>(n, -30, 30)),
          out("out", n) {}

    void copy(float* to, const float* from, cudaMemcpyKind kind) const {
        require_success(cudaMemcpyAsync(to, from, out.bytes(), kind, stream.get()), "A copy");
    }

    void enqueue() const {
        copy(a.data(), host_a.data(), cudaMemcpyHostToDevice);
        copy(b.data(), host_b.data(), cudaMemcpyHostToDevice);
        blend(a.data(), b.data(), out.data(), static_cast<int>(out.size()), stream.get(),
              side.get());
        copy(host_out.data(), out.data(), cudaMemcpyDeviceToHost);
    }

    void check() const {
        std::vector<double> expected(out.size());
        for (std::size_t i = 0; i < out.size(); ++i) {
            const double factor = host_b.values()[i];
            expected[i] = std::sqrt(double{host_a.values()[i]}) + factor * factor;
        }
        // Two positive terms round once each, and their sum once more: 2u, and a little over.
        require_close("out", host_out.values(), expected, {.relative = 3 * unit_roundoff<float>});

        std::vector<float> roots(host_a.values().begin(), host_a.values().end());
        std::vector<float> squares(host_b.values().begin(), host_b.values().end());
        for (float& value : roots) value = std::sqrt(value);
        for (float& value : squares) value *= value;
        const Explain in_place{.advice = "blend also leaves its results in `a` and `b`."};
        require_equal("a", a.to_host(), roots, in_place);
        require_equal("b", b.to_host(), squares, in_place);
    }

    HostArray host_a;
    HostArray host_b;
    HostArray host_out;
    DeviceBuffer<float> a;
    DeviceBuffer<float> b;
    DeviceBuffer<float> out;
    Stream stream;
    Stream side;
};

std::optional<float> last_elapsed_time;

}  // namespace

// No report shows this call, so the linker's --wrap sends it here.
extern "C" {
cudaError_t __real_cudaEventElapsedTime(float*, cudaEvent_t, cudaEvent_t);

cudaError_t __wrap_cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
    const cudaError_t status = __real_cudaEventElapsedTime(milliseconds, start, end);
    if (status == cudaSuccess) last_elapsed_time = *milliseconds;
    return status;
}
}

TEST_CASE("blend acts as one step in the caller's stream") {
    for (const int n : sizes({257, 1, 70'001}, {5'000'011})) {
        CAPTURE(n);
        const Caller caller(n);
        run_on_device([&] { caller.enqueue(); });
        caller.check();
    }
}

TEST_CASE("the device does the waiting, and the two branches may overlap") {
    if (!simulated()) return;
    const Caller caller(1000);
    const Report report = run_on_device([&] { caller.enqueue(); });
    const std::vector<Operation> waits = operations(report, OperationKind::synchronize);
    if (!waits.empty()) {
        fail(
            fmt::format("waits of the host: you have {}, the goal is 0. The first is {}.\nRecord "
                        "an event in one stream, and let the other stream wait for it.",
                        waits.size(), waits.front().name));
    }
    report_count("waits of the host", static_cast<double>(waits.size()), GoalKind::exactly, 0);
    const std::vector<Operation> kernels = operations(report, OperationKind::kernel);
    require(kernels.size() == 3, "You launched {} kernels. Keep the three.", kernels.size());
    const std::uint64_t bytes = caller.out.bytes();
    const auto reads = [&](const Operation& kernel, std::string_view name, std::string_view other) {
        return bytes_read(kernel, name) == bytes && bytes_read(kernel, other) == 0;
    };
    require((reads(kernels[0], "a", "b") && reads(kernels[1], "b", "a")) ||
                (reads(kernels[0], "b", "a") && reads(kernels[1], "a", "b")),
            "Of the first two kernels, one must work on all of `a`, and the other on all of `b`.\n"
            "Keep take_roots and square as they are, and change only how they are ordered.");
    require(may_overlap(kernels[0], kernels[1]),
            "{} cannot start until {} has ended, though it needs nothing from it.\nKeep them in "
            "different streams, and fork before you launch either.",
            kernels[1].name, kernels[0].name);
}

TEST_CASE("milliseconds_of times the work between two events") {
    const Stream stream;
    const DeviceBuffer<float> data("data", 100'000);
    int calls = 0;
    float milliseconds = 0;
    const auto enqueue = [&] {
        ++calls;
        // warpsim gives an event the host's time, so this much at least lies between the two.
        if (simulated()) std::this_thread::sleep_for(std::chrono::milliseconds(2));
        require_success(cudaMemsetAsync(data.data(), 0, data.bytes(), stream.get()), "A memset");
    };
    const Report report =
        run_on_device([&] { milliseconds = milliseconds_of(enqueue, stream.get()); });
    require(calls == 1, "You called `enqueue` {} times. Call it once.", calls);
    if (simulated()) {
        const Operation work = operations(report, OperationKind::memset).front();
        bool before = false;
        bool after = false;
        for (const Operation& record : operations(report, OperationKind::event_record)) {
            before = before || (record.stream == work.stream && record.position < work.position);
            after = after || (record.stream == work.stream && record.position > work.position);
        }
        require(before && after,
                "No event is recorded {} the work in its stream.\nPass `stream` to "
                "cudaEventRecord, on both sides of `enqueue()`.",
                before ? "after" : "before");
        require(!operations(report, OperationKind::synchronize).empty(),
                "The host asks for the time without waiting for the second event.");
    }
    require(milliseconds > 0,
            "You returned {} ms. Ask for the time from the first event to the second.",
            milliseconds);
    require(
        milliseconds == last_elapsed_time,
        "You returned {}, and cudaEventElapsedTime gave {}. Return its figure as it is: it is in "
        "milliseconds.",
        milliseconds, last_elapsed_time ? fmt::format("{}", *last_elapsed_time) : "nothing");
    require(!simulated() || milliseconds >= 2,
            "You returned {} ms, but the work took at least 2.\nAsk for the time between the event "
            "before the work and the event after it.",
            milliseconds);
}

TEST_CASE("500 calls on 16,384 floats", "[.time]") {
    expect_work({.bytes_loaded = 500 * (16 << 14), .bytes_stored = 500 * (12 << 14)});
    const Caller caller(1 << 14);
    const int calls = timed_rounds(500);
    time_on_host([&] {
        for (int call = 0; call < calls; ++call) caller.enqueue();
        require_success(cudaStreamSynchronize(caller.stream.get()), "cudaStreamSynchronize");
    });
    caller.check();
}
