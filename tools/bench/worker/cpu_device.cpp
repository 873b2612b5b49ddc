#include <benchmark/benchmark.h>

#include <algorithm>

#include "device.hpp"

namespace bench {
namespace {

constexpr std::size_t cache_line = 64;

std::size_t largest_cache() {
    int bytes = 0;
    for (const auto& cache : benchmark::CPUInfo::Get().caches) bytes = std::max(bytes, cache.size);
    return bytes;
}

class CpuDevice : public Device {
public:
    [[nodiscard]] std::string name() const override { return "the CPU, 1 thread"; }
    [[nodiscard]] bool is_cpu() const override { return true; }

    void place(Problem& problem) override {
        ladder_ = problem.ladder;
        out_.resize(problem.out_bytes);
        flush_.resize(2 * largest_cache());
        operands_ = {.a = {problem.a.data()}, .b = {problem.b.data()}, .out = {out_.data()}};
        operands_.weights = operands_.b;
        operands_.n = problem.n;
    }

    [[nodiscard]] Runner load(const std::string& module) override {
        return [this, entry = load_entry(module, ladder_)] {
            // Not memset, which goes round the caches when it is given this much.
            for (std::size_t i = 0; i < flush_.size(); i += cache_line) flush_[i] = ~flush_[i];
            const double seconds = seconds_taken([&] { entry(operands_); });
            return Sample{seconds, seconds};
        };
    }

    void poison_output() override { std::fill(out_.begin(), out_.end(), poison); }
    [[nodiscard]] const Bytes& output() override { return out_; }

private:
    std::string ladder_;
    Bytes out_;
    Bytes flush_;
    Operands operands_;
};

}  // namespace

std::unique_ptr<Device> open_cpu() { return std::make_unique<CpuDevice>(); }

}  // namespace bench
