#include <course/opencl.hpp>
#include <fstream>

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

TEST_CASE("counts include vector loads and constant memory, but not local memory") {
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
}

TEST_CASE("a device opens", "[.device]") { CHECK(session().device() != nullptr); }
