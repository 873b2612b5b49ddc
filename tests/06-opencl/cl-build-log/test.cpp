#include <course/opencl.hpp>
#include <stdexcept>

#include "cl-build-log.hpp"

using namespace course;

TEST_CASE("a failed build throws a std::runtime_error that holds the compiler's log") {
    // The preprocessor puts the name together, so it is in the log and not in the source.
    // Three other errors come before it.
    const std::string number = std::to_string(random_value<int>(100, 999));
    const std::string typo = "misspelt_" + number;
    const std::string source =
        "#define JOIN(a, b) a##b\n"
        "__kernel void broken(__global int* out) {\n"
        "    out[0] = first_of_several;\n    out[1] = second_of_several;\n"
        "    out[2] = third_of_several;\n    out[3] = JOIN(misspelt_, " +
        number + ");\n}";
    opencl::run([&] {
        try {
            build_with_radius(opencl::session().context, source, 1);
        } catch (const cl::BuildError& error) {
            fail(
                fmt::format("A cl::BuildError escaped, and all that its what() says is \"{}\".\n"
                            "Catch it, and ask it for the log.",
                            error.what()));
        } catch (const std::runtime_error& error) {
            require(std::string_view(error.what()).find(typo) != std::string_view::npos,
                    "The log names the undeclared {}, but your message does not. Put the whole log "
                    "in it. It is:\n{}",
                    typo, error.what());
            return;
        }
        fail("The source has an error, but nothing was thrown.");
    });
}

TEST_CASE("the kernel compiles, and measures loudness for any RADIUS") {
    const opencl::Session& session = opencl::session();
    const opencl::Source source = opencl::load_source(source_path("cl-build-log.cl"));
    // A driver keeps what it has compiled, so only Oclgrind gets a new radius every time.
    for (const int radius : {2, session.on_oclgrind ? random_value<int>(10, 19) : 130}) {
        CAPTURE(radius);
        cl::Program program;
        try {
            opencl::run([&] { program = build_with_radius(session.context, source.text, radius); });
        } catch (const std::runtime_error& error) {
            fail("build_with_radius threw:\n" + opencl::rename_in_log(error.what(), source));
        }

        for (const int count : opencl::driver_sizes({1, 257}, {70'001})) {
            CAPTURE(count);
            const auto samples = random_values<float>(count, -1, 1);
            const cl::Buffer input = opencl::to_device(samples, CL_MEM_READ_ONLY);
            const cl::Buffer level = opencl::to_device(poisoned<float>(count));
            const opencl::Trace trace = opencl::run([&] {
                session.queue.enqueueNDRangeKernel(
                    opencl::make_kernel(program, "loudness", input, level, count), cl::NullRange,
                    cl::NDRange(count));
            });

            std::vector<double> expected(count);
            for (int i = 0; i < count; ++i) {
                const int first = std::max(i - radius, 0);
                const int end = std::min(i + radius + 1, count);
                const auto window = samples.begin() + first;
                expected[i] = std::sqrt(
                    std::inner_product(window, samples.begin() + end, window, 0.0) / (end - first));
            }
            // A rounding for each term; OpenCL allows 2.5 ulp for a division and 3 for a root.
            require_close("level", opencl::to_host<float>(level), expected,
                          {.relative = (2 * radius + 13) * unit_roundoff<float>},
                          {.advice = "Does RADIUS come from `radius`?"});
            if (count == 1) continue;
            // It is 0.4% if all 257 share the work.
            opencl::require_at_most("percentage of the accesses made by the busiest work-item",
                                    trace.accesses.item_percent(), 2,
                                    "Each work-item computes only level[get_global_id(0)].");
        }
    }
}
