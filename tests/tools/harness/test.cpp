#include <course/opencl.hpp>
#include <fstream>
#include <stdexcept>

using namespace course::opencl;

TEST_CASE("a status is shown by name") {
    CHECK(describe_status("clFinish", -36) ==
          "clFinish failed with CL_INVALID_COMMAND_QUEUE (-36).");
    CHECK(describe_status("clFinish", -9999) ==
          "clFinish failed with status -9999, which OpenCL 1.2 does not name.");
    for (int status = -1; status >= -68; --status) {
        CAPTURE(status);
        const bool unassigned = status <= -20 && status >= -29;
        CHECK((describe_status("call", status).find("CL_") == std::string::npos) == unassigned);
    }
}

TEST_CASE("each driver's build log gets the real file name") {
    const Source source{"blur.cl", ""};
    CHECK(rename_in_log("input.cl:3:10: error: no 'y'\n x = y;\ninput.cl:4:1: note", source) ==
          "blur.cl:3:10: error: no 'y'\n x = y;\nblur.cl:4:1: note");
    CHECK(rename_in_log("error: /home/Zoë B/.cache/pocl/tempfile_a1.cl:2:10: no 'y'", source) ==
          "error: blur.cl:2:10: no 'y'");
    CHECK(rename_in_log("<kernel>:2:10: error: no 'y'", source) == "blur.cl:2:10: error: no 'y'");
}

TEST_CASE("a kernel saved with a byte order mark and CRLF reads and reports as a clean one") {
    const std::string path = "saved on Windows é.cl";
    std::ofstream(path)
        << "\xEF\xBB\xBF__kernel void k(__global int* p) {\r\n  p[-2] = 1;\r\n}\r\n";
    const Source& source = load_source(path);
    CHECK(source.text.starts_with("__kernel"));

    const std::string log =
        "\nInvalid write of size 4 at global memory address 0xfffffffffff8\n"
        "\tKernel: k\n"
        "\tEntity: Global(9,0,0) Local(1,0,0) Group(2,0,0)\n"
        "\t  store i32 1, i32 addrspace(1)* %arrayidx, align 4, !dbg !30\n"
        "\tAt line 2 (column 9) of input.cl:\n"
        "\t  p[-2] = 1;\n\t\n";
    CHECK(describe_faults(log, source)
              .starts_with("out-of-bounds write of element -2 in global memory, in k()\n"
                           "  saved on Windows é.cl:2  work-item (1,0,0) of group (2,0,0) writes  "
                           "p[-2] = 1;\n"));
}

TEST_CASE("a report of an unknown kind is still a fault, and an empty log is none") {
    CHECK(describe_faults("\n", {}).empty());
    CHECK(describe_faults("OCLGRIND FATAL ERROR\n\tUnsupported instruction\n", {}) ==
          "OCLGRIND FATAL ERROR\n  Unsupported instruction");
}

TEST_CASE("counts include vector loads and constant memory, and keep local memory apart") {
    const Counts counts = parse_counts(
        "Instructions executed for kernel 'k':\n"
        "     272 - load private (2432 bytes)\n"
        "      32 - load local (128 bytes)\n"
        "      32 - store global (128 bytes)\n"
        "      16 - load global (64 bytes)\n"
        "       2 - load constant (8 bytes)\n"
        "      16 - call _Z6vload4mPU3AS1Kf()\n"
        "      16 - call _Z6vload4mPU3AS3Kf()\n"
        "       3 - call _Z7vstore2Dv2_dmPU3AS1d()\n"
        "       5 - call _Z10atomic_addPU3AS1Vii()\n"
        "       7 - call _Z10atomic_incPU3AS3Vj()\n"
        "       6 - call _Z7barrierj()\n");
    CHECK(counts.global_load_bytes == 64 + 8 + 16 * 16);
    CHECK(counts.global_store_bytes == 128 + 3 * 16);
    CHECK(counts.global_atomics == 5);
    CHECK(counts.barriers == 6);
    CHECK(counts.local_load_bytes == 128 + 16 * 16);
}

TEST_CASE("a device opens", "[.device]") { CHECK(session().device() != nullptr); }

// The cases below need Oclgrind with the plugin.
namespace {

using Catch::Matchers::ContainsSubstring;
using course::Floor;

// The first `workers` work-items share the n elements.
constexpr const char* twice_source = R"(
__kernel void twice(__global const int* in, __global int* out, int n, int workers) {
    for (int i = get_global_id(0); get_global_id(0) < workers && i < n; i += workers) {
        out[i] = 2 * in[i];
    }
})";

struct Doubling {
    int n;
    cl_mem_flags access = CL_MEM_READ_WRITE;
    std::size_t bytes = n * sizeof(int);
    std::vector<int> values = course::random_values<int>(n, 1 << 20, 1 << 29);
    cl::Buffer in = to_device(values, access);
    cl::Buffer out = to_device(course::poisoned<int>(n));
    const cl::CommandQueue& queue = session().queue;

    // 256 work-items in groups of 64.
    void launch(const cl::Buffer& from, int count, int workers) const {
        static const auto* const program = [] {
            std::ofstream("twice.cl") << twice_source;
            return new cl::Program(session().context, load_source("twice.cl").text, true);
        }();
        queue.enqueueNDRangeKernel(make_kernel(*program, "twice", from, out, count, workers),
                                   cl::NullRange, 256, 64);
    }

    template <typename Work>
    void with_map(const cl::Buffer& buffer, cl_map_flags flags, Work work) const {
        void* const data = queue.enqueueMapBuffer(buffer, CL_TRUE, flags, 0, bytes);
        work(static_cast<int*>(data));
        queue.enqueueUnmapMemObject(buffer, data);
    }
};

// The message with which a checked run of `work` fails, or "passes".
std::string verdict_of(const std::function<void()>& work) {
    REQUIRE(observed());
    std::string verdict = "passes";
    course::detail::failure_handler() = [](const std::string& message) {
        throw std::runtime_error(message);
    };
    try {
        run(work);
    } catch (const std::runtime_error& error) {
        verdict = error.what();
    }
    course::detail::failure_handler() = nullptr;
    return verdict;
}

}  // namespace

TEST_CASE("a run tells how its accesses were shared out", "[.oclgrind]") {
    const Doubling job{300};
    const Accesses accesses = run([&] { job.launch(job.in, 300, 100); }).accesses;
    REQUIRE(accesses.launches.size() == 1);
    CHECK(accesses.total(&Traffic::global_loads) == 300 * 4);
    CHECK(accesses.busiest_item() == 3 * 8);
    CHECK(accesses.group_percent() == 64);
    CHECK(accesses.launches.front().store_stride == 4);
    CHECK(accesses.flow.input_bytes_read_by_kernels == job.bytes);
    CHECK(accesses.flow.bytes_seen_by_host == 0);
}

TEST_CASE("one work-item may do a small job, but not a large one", "[.oclgrind]") {
    const Doubling job{1024};
    const auto alone = [&] { job.launch(job.in, 1024, 1); };
    CHECK(verdict_of([&] { job.launch(job.in, 1023, 1); }) == "passes");
    CHECK(verdict_of([&] { job.launch(job.in, 1024, 3); }) == "passes");
    CHECK_THAT(verdict_of(alone), ContainsSubstring("One work-item does too much"));
    const course::OptOut serial(Floor::many_threads, "this case tests the opt-out");
    CHECK(verdict_of(alone) == "passes");
}

TEST_CASE("work-groups that are launched but have no work do not count", "[.oclgrind]") {
    const Doubling job{8193};
    const auto one_group = [&] { job.launch(job.in, 8193, 64); };
    CHECK(verdict_of([&] { job.launch(job.in, 8192, 64); }) == "passes");
    CHECK(verdict_of([&] { job.launch(job.in, 8193, 128); }) == "passes");
    CHECK_THAT(verdict_of(one_group), ContainsSubstring("One work-group does too much"));
    const course::OptOut single(Floor::many_blocks, "this case tests the opt-out");
    CHECK(verdict_of(one_group) == "passes");
}

TEST_CASE("the host may not do the work, however it gets the input", "[.oclgrind]") {
    const Doubling job{256};
    std::vector<int> host(256);
    const std::vector<std::function<void()>> ways{
        [&] { host = to_host<int>(job.in); },
        [&] { job.with_map(job.in, CL_MAP_READ, [](int*) {}); },
        [&] { job.with_map(job.in, CL_MAP_READ | CL_MAP_WRITE, [](int*) {}); },
        [&] {
            const cl::Buffer copy(session().context, CL_MEM_READ_WRITE, job.bytes);
            job.queue.enqueueCopyBuffer(job.in, copy, 0, 0, job.bytes);
            host = to_host<int>(copy);
        },
        [&] {
            const cl::Buffer shared(session().context, CL_MEM_USE_HOST_PTR, job.bytes, host.data());
            job.queue.enqueueCopyBuffer(job.in, shared, 0, 0, job.bytes);
            job.queue.finish();
        }};
    const std::size_t way = GENERATE(0, 1, 2, 3, 4);
    CAPTURE(way);
    const auto beside_a_token_kernel = [&] {
        ways[way]();
        job.launch(job.in, 1, 1);
    };
    CHECK_THAT(verdict_of(beside_a_token_kernel), ContainsSubstring("kernels read only 4 bytes"));
    CHECK_THAT(verdict_of([&] {
                   job.launch(job.in, 256, 256);
                   ways[way]();
                   job.queue.enqueueWriteBuffer(job.out, CL_TRUE, 0, job.bytes, job.values.data());
               }),
               ContainsSubstring("and then wrote 1024 bytes"));
    const course::OptOut on_host(Floor::on_device, "this case tests the opt-out");
    CHECK(verdict_of(beside_a_token_kernel) == "passes");
}

TEST_CASE("with no kernel, the host may download a buffer but not a read-only one", "[.oclgrind]") {
    const Doubling plain{256};
    const Doubling read_only{256, CL_MEM_READ_ONLY};
    run([&] { plain.launch(plain.in, 1, 1); });  // Loads the kernel file.
    CHECK(verdict_of([&] { to_host<int>(plain.in); }) == "passes");
    CHECK_THAT(verdict_of([&] { to_host<int>(read_only.in); }),
               ContainsSubstring("kernels read only 0 bytes"));
}

TEST_CASE("the host may copy on the device, clear an output and read a result", "[.oclgrind]") {
    Doubling job{256};
    job.out = to_device(job.values);
    CHECK(verdict_of([&] {
              job.with_map(job.out, CL_MAP_READ | CL_MAP_WRITE,
                           [](int* data) { std::fill_n(data, 256, 0); });
              job.launch(job.in, 1, 1);
          }) == "passes");
    job.out = to_device(job.values);
    CHECK(verdict_of([&] {
              job.launch(job.in, 1, 1);
              to_host<int>(job.out);
          }) == "passes");
    const cl::Buffer copy(session().context, CL_MEM_READ_WRITE, job.bytes);
    const Flow flow = run([&] {
                          job.queue.enqueueCopyBuffer(job.in, copy, 0, 0, job.bytes);
                          job.launch(copy, 256, 256);
                      }).accesses.flow;
    CHECK(flow.input_bytes_read_by_kernels == job.bytes);
    CHECK(flow.bytes_seen_by_host == 0);
}
