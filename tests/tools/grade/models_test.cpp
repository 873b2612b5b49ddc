// The directives, OpenCL and MPI inside the sandbox. Each needs more of the machine than C++ does.
#include "classroom.hpp"

namespace course {
namespace {

void grade_solution_and_starter(const std::string& name) {
    require_sandbox();
    const Recipe recipe = load_recipe(real_catalog().recipe_file(name));
    for (const Run& run : recipe.runs) {
        if (!run.needs_gpu() && run.optional.empty() && !run.missing.empty())
            skip_test(run.missing);
    }
    const Classroom room({name, "roofline"});
    for (const std::string& file : recipe.files) {
        room.hand_in("ada/" + file, read_file(recipe.solution_folder() / file));
        room.hand_in("bob/" + file,
                     read_file(recipe.starter_folder() / file) + "enum { edited };\n");
    }
    room.graded();
    INFO(room.feedback("ada") << room.feedback("bob"));
    CHECK(room.status("ada") == "passed,missing");
    CHECK(room.status("bob") == "failed,missing");
    CHECK_THAT(room.feedback("bob"), ContainsSubstring("Not yet true"));
}

}  // namespace

TEST_CASE("a solution passes in the sandbox, and a starter fails", "[.model]") {
    for (const std::string name : {"omp-target", "acc-parallel", "cl-ndrange", "heat-mpi"}) {
        DYNAMIC_SECTION(name) { grade_solution_and_starter(name); }
    }
}

}  // namespace course
