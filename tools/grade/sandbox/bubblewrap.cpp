#include "sandbox/bubblewrap.hpp"

#include "system/process.hpp"
#include "system/text.hpp"

namespace course::grade {

std::vector<fs::path> system_paths() {
    // Not the whole of /etc: when root grades, its secrets would be readable.
    return {"/usr",
            "/bin",
            "/sbin",
            "/lib",
            "/lib64",
            "/etc/alternatives",
            "/etc/ld.so.cache",
            "/etc/ld.so.conf",
            "/etc/ld.so.conf.d",
            "/etc/os-release",
            "/etc/debian_version",
            "/etc/lsb-release",
            "/etc/passwd",
            "/etc/group",
            "/etc/hosts",
            "/etc/protocols",
            "/etc/OpenCL",
            "/etc/openmpi",
            "/etc/nvcc.profile",
            "/sys/bus",
            "/sys/class",
            "/sys/devices",
            "/sys/module"};
}

Arguments clean_environment() {
    // LeakSanitizer, in a build that has it, cannot work in a process that is being traced.
    Arguments command = {"env", "-i", "LANG=C.UTF-8", "ASAN_OPTIONS=detect_leaks=0"};
    for (const std::string name :
         {"PATH", "LD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH", "COURSE_TIME_FACTOR",
          "COURSE_OPENCL_DEVICE", "OCL_ICD_VENDORS", "CUDA_VISIBLE_DEVICES", "NVCC_CCBIN"}) {
        const std::string value = environment_variable(name.c_str());
        if (!value.empty()) command.push_back(name + '=' + value);
    }
    return command;
}

Arguments bubblewrap(const Arguments& mounts, bool with_gpu) {
    Arguments command = {"bwrap",         "--unshare-all", "--die-with-parent",
                         "--new-session", "--as-pid-1",    "--cap-drop",
                         "ALL",           "--hostname",    "localhost",
                         "--proc",        "/proc",         "--dev",
                         "/dev",          "--tmpfs",       "/tmp"};
    command.insert(command.end(), mounts.begin(), mounts.end());
    for (const fs::path& device : with_gpu ? list_folder("/dev") : std::vector<fs::path>{}) {
        const std::string name = device.filename().string();
        // NVIDIA's devices; those of AMD and Intel; and a GPU under WSL.
        if (name.starts_with("nvidia") || name == "kfd" || name == "dri" || name == "dxg") {
            command.insert(command.end(), {"--dev-bind", device.string(), device.string()});
        }
    }
    command.insert(command.end(), {"--remount-ro", "/", "--chdir", "/tmp", "--"});
    return command;
}

std::string sandbox_advice(const fs::path& kernel_settings) {
    const fs::path restriction = kernel_settings / "apparmor_restrict_unprivileged_userns";
    if (!fs::exists(restriction) || trim(read_file(restriction)) != "1") {
        return "It needs bubblewrap (tools/setup/install sandbox) and user namespaces: see "
               "docs/grading.md.";
    }
    return "On this system, AppArmor lets a program use user namespaces only if it has a profile.\n"
           "These commands install AppArmor's own profile for bubblewrap:\n"
           "    sudo apt-get install apparmor-profiles bubblewrap\n"
           "    sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/\n"
           "    sudo apparmor_parser --replace /etc/apparmor.d/bwrap-userns-restrict";
}

std::string why_no_sandbox() {
    Arguments mounts;
    for (const fs::path& path : system_paths()) {
        mounts.insert(mounts.end(), {"--ro-bind-try", path.string(), path.string()});
    }
    Command command{bubblewrap(mounts, false)};
    command.arguments.emplace_back("/bin/true");
    const Exit exit = run_captured(command, std::chrono::minutes(1));
    if (exit.succeeded()) return "";
    return exit.output.empty() ? "bwrap failed, and did not say why" : trim(exit.output);
}

}  // namespace course::grade
