#include <course/opencl.hpp>
#include <cstdlib>

#include "cl-events.hpp"

using namespace course;
using opencl::CommandKind;

namespace {

cl::Program build_kernels() {
    const char* const path = std::getenv("COURSE_KERNELS");
    if (path == nullptr) fail("COURSE_KERNELS must name kernels.cl.");
    return opencl::build(path);
}

Branch make_branch(const cl::Program& program, int count) {
    const cl::Buffer buffer = opencl::to_device(poisoned<float>(count));
    return {random_values<float>(count, -1, 1), buffer,
            opencl::make_kernel(program, "square", buffer)};
}

Job make_job(const cl::Program& program, int count) {
    Job job{.left = make_branch(program, count),
            .right = make_branch(program, count),
            .difference = opencl::to_device(poisoned<float>(count)),
            .result = poisoned<float>(count)};
    job.subtract =
        opencl::make_kernel(program, "subtract", job.left.buffer, job.right.buffer, job.difference);
    return job;
}

// One of the job's six commands.
struct Step {
    std::string name;
    std::size_t index = 0;
    opencl::Command command;

    [[nodiscard]] bool follows(const Step& other) const {
        return command.after.contains(other.index);
    }
};

Step find(const opencl::Trace& trace, const std::string& name, CommandKind kind,
          const void* handle) {
    std::vector<Step> found;
    for (std::size_t index = 0; index < trace.commands.size(); ++index) {
        const opencl::Command& command = trace.commands[index];
        if (command.kind == kind && (command.buffer == handle || command.kernel == handle)) {
            found.push_back({name, index, command});
        }
    }
    require(found.size() == 1, "{} was enqueued {} times. Enqueue it once.", name, found.size());
    return found.front();
}

void require_order(const Step& first, const Step& second) {
    require(second.follows(first),
            "Nothing makes {} wait for {}.\nAn out-of-order queue may run them either way round. "
            "Put the earlier one's event in the later one's wait list.",
            second.name, first.name);
}

void require_free(const Step& one, const Step& other) {
    const bool forward = other.follows(one);
    require(!forward && !one.follows(other),
            "{} has to wait for {}, which it does not need.\nAn in-order queue, a blocking call, "
            "a finish() or a wait list that is too long can each cause that.",
            forward ? other.name : one.name, forward ? one.name : other.name);
}

void require_result(const Job& job) {
    std::vector<double> expected(job.result.size());
    std::ranges::transform(job.left.host, job.right.host, expected.begin(),
                           [](double left, double right) { return left * left - right * right; });
    // Three roundings, of numbers no larger than 1.
    require_close("result", job.result, expected, {.absolute = 3 * unit_roundoff<float>});
}

void require_whole(const Step& step, std::size_t count) {
    const bool is_kernel = step.command.kind == CommandKind::kernel;
    const std::size_t covered =
        is_kernel ? step.command.work_items() : step.command.bytes / sizeof(float);
    require(covered == count,
            "There are {} elements, but {} covers {}.\nA kernel takes one work-item for each "
            "element, and the size of a copy is in bytes.",
            count, step.name, covered);
}

}  // namespace

TEST_CASE("each command waits for what it needs and no more, and the kernels are timed") {
    const opencl::Session& session = opencl::session();
    const cl::Program program = build_kernels();
    for (const int count : opencl::driver_sizes({1001, 1}, {70'001}, {4'000'037})) {
        CAPTURE(count);
        Job job = make_job(program, count);
        cl_ulong nanoseconds = 0;
        const opencl::Trace trace =
            opencl::run([&] { nanoseconds = run_job(session.context, session.device, job); });

        const std::array left{
            find(trace, "the left upload", CommandKind::write, job.left.buffer()),
            find(trace, "the left square", CommandKind::kernel, job.left.square())};
        const std::array right{
            find(trace, "the right upload", CommandKind::write, job.right.buffer()),
            find(trace, "the right square", CommandKind::kernel, job.right.square())};
        const Step subtract = find(trace, "subtract", CommandKind::kernel, job.subtract());
        const Step download = find(trace, "the download", CommandKind::read, job.difference());
        for (const auto& [upload, square] : {left, right}) {
            require_order(upload, square);
            require_order(square, subtract);
        }
        require_order(subtract, download);
        for (const Step& one : left) {
            for (const Step& other : right) require_free(one, other);
        }
        for (const Step& step : {left[0], left[1], right[0], right[1], subtract, download}) {
            require_whole(step, count);
        }
        require_result(job);

        cl_ulong expected = 0;
        opencl::translate_errors([&] {
            for (const opencl::Command& launch : trace.launches()) {
                expected += launch.event.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                            launch.event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
            }
        });
        require(nanoseconds == expected,
                "You return {} ns, but the three kernels ran for {} ns.\nA kernel runs from "
                "CL_PROFILING_COMMAND_START to CL_PROFILING_COMMAND_END.",
                nanoseconds, expected);
    }
}

TEST_CASE("16 million elements", "[.time]") {
    const opencl::Session& session = opencl::session();
    Job job = make_job(build_kernels(), 1 << 24);
    time_on_host([&] { run_job(session.context, session.device, job); });
    require_result(job);
}
