#include <course/opencl.hpp>
#include <stdexcept>

#include "cl-platforms.hpp"
#include "machine.hpp"

using namespace course;

namespace {

// Numbered at random, so that an answer has to ask for the names.
FakeDevice device(const std::string& name, cl_device_type type) {
    return {fmt::format("{} {}", name, random_value<int>(100, 999)), type};
}

std::vector<FakePlatform> workstation() {
    return {{"Portable CPU Driver", {device("Eight Cores", CL_DEVICE_TYPE_CPU)}},
            {"Unplugged Cards", {}},
            {"Acme Graphics",
             {device("Falcon", CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT),
              device("Heron", CL_DEVICE_TYPE_GPU)}},
            {"Gate Arrays", {device("Lattice", CL_DEVICE_TYPE_ACCELERATOR)}}};
}

std::string names_of_all() {
    std::string names;
    opencl::translate_errors([&] {
        for (const cl::Device& each : all_devices()) names += each.getInfo<CL_DEVICE_NAME>() + "; ";
    });
    return names;
}

void require_listed(const FakeMachine& machine) {
    std::string expected;
    for (const FakePlatform& platform : machine.platforms) {
        for (const FakeDevice& each : platform.devices) expected += each.name + "; ";
    }
    const std::string names = names_of_all();
    require(names == expected, "all_devices() gives  [ {}]\nbut the machine has  [ {}]", names,
            expected);
}

const std::string nothing = "a std::runtime_error";

void require_choice(const std::string& wanted, const std::string& expected,
                    std::string_view advice = "") {
    std::string chosen = nothing;
    try {
        opencl::translate_errors([&] { chosen = choose_device(wanted).getInfo<CL_DEVICE_NAME>(); });
    } catch (const std::runtime_error&) {
        chosen = nothing;
    }
    require(chosen == expected, "choose_device(\"{}\") gives {}, but should give {}.\n{}", wanted,
            chosen, expected, advice);
}

}  // namespace

TEST_CASE("every device of every platform is listed") {
    require_listed(FakeMachine(workstation()));
}

TEST_CASE("a machine with no driver has no devices") {
    const FakeMachine machine({});
    require_listed(machine);
    require_choice("", nothing);
}

TEST_CASE("with no wish, the first GPU is chosen") {
    const FakeMachine machine(workstation());
    require_choice("", machine.platforms[2].devices[0].name,
                   "A device's type is a set of bits: test it with &, not ==.");
}

TEST_CASE("with no wish and no GPU, the first device is chosen") {
    const std::vector<FakePlatform> all = workstation();
    const FakeMachine machine({all[1], all[3], all[0]});
    require_choice("", all[3].devices[0].name);
}

TEST_CASE("part of a device's or a platform's name chooses it") {
    const FakeMachine machine(workstation());
    require_choice("eron", machine.platforms[2].devices[1].name);
    require_choice("CPU Driver", machine.platforms[0].devices[0].name,
                   "That is part of its platform's name.");
    require_choice("Acme", machine.platforms[2].devices[0].name);
    require_choice("Unplugged", nothing, "Someone who names a device does not want another one.");
}

TEST_CASE("the first device that fits is chosen, whatever its type and whichever name fits") {
    const FakeMachine machine(
        {{"Gate Arrays", {device("Lattice", CL_DEVICE_TYPE_ACCELERATOR)}},
         {"Acme", {device("Four Cores", CL_DEVICE_TYPE_CPU), device("Heron", CL_DEVICE_TYPE_GPU)}},
         {"Open Four Driver", {device("Acme Falcon", CL_DEVICE_TYPE_GPU)}}});
    const std::vector<FakeDevice>& acme = machine.platforms[1].devices;
    require_choice(
        "", acme[1].name,
        "Look at every device of a platform. One that is not a CPU may still be no GPU.");
    for (const char* wanted : {"Acme", "Four"}) {
        require_choice(wanted, acme[0].name,
                       "Take the first device that fits. Its own name and its platform's name "
                       "count equally, and its type does not matter.");
    }
}

TEST_CASE("a machine may have any number of platforms and devices") {
    std::vector<FakePlatform> platforms(70, {"Unplugged Cards", {}});
    for (int index = 0; index < 70; ++index) {
        platforms.back().devices.push_back(device("Heron", CL_DEVICE_TYPE_GPU));
    }
    const FakeMachine machine(platforms);
    std::size_t listed = 0;
    opencl::translate_errors([&] { listed = all_devices().size(); });
    require(listed == 70,
            "all_devices() gives {} devices, but the last of 70 platforms has 70 devices.\nAsk "
            "OpenCL how many there are. Do not use an array of a fixed size.",
            listed);
}

TEST_CASE("it works on this machine") {
    opencl::session();
    opencl::translate_errors([] {
        const cl::Device chosen = choose_device("");
        for (const cl::Device& each : all_devices()) {
            const cl::Platform platform(each.getInfo<CL_DEVICE_PLATFORM>());
            note(fmt::format("{}: {}{}", platform.getInfo<CL_PLATFORM_NAME>(),
                             each.getInfo<CL_DEVICE_NAME>(),
                             each() == chosen() ? " (chosen)" : ""));
        }
    });
}
