// nvcc and warpsim inside the sandbox. models_test.cpp and every-model.sh cover the other
// toolchains.
#include "classroom.hpp"
#include "system/gpu.hpp"

namespace course {

TEST_CASE("a CUDA answer passes on warpsim, and a GPU that is asked for must be there",
          "[.sandbox]") {
    require_sandbox();
    const Classroom room({"vector-add", "roofline"});
    room.hand_in("ada/vector-add.cu", room.checkout().solution("vector-add"));
    room.graded();
    CHECK(room.status("ada") == "passed,missing");
    CHECK_THAT(room.feedback("ada"), ContainsSubstring("on warpsim"));

    room.graded({"--device", "gpu"});
    CHECK(room.status("ada") ==
          (nvidia_gpu().missing.empty() ? "passed,missing" : "could-not-run,missing"));
}

}  // namespace course
