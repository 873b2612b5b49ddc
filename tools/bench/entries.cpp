#include "entries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <map>
#include <thread>

#include "system/gpu.hpp"
#include "system/process.hpp"
#include "system/text.hpp"

namespace bench {
namespace {

fs::path own_folder() { return toolchain.root / "benchmarks/rungs"; }

Library library_of(const Rung& rung) {
    const auto found = toolchain.libraries.find(rung.file);
    return found == toolchain.libraries.end() ? Library{} : found->second;
}

// The build of one module, in a folder of its own.
class Job {
public:
    Job(const Entry& entry, const Options& options) : entry_(entry), options_(options) {}

    [[nodiscard]] bool is_current() const {
        return fs::exists(entry_.module) && fs::exists(beside("stamp")) &&
               course::read_file(beside("stamp")) == stamp();
    }

    // Returns what is wrong, or nothing.
    [[nodiscard]] std::string run() const {
        const std::string built_from = stamp();
        fs::create_directories(entry_.module.parent_path());
        fs::remove(beside("stamp"));
        if (!rung().call.empty()) course::write_file(beside("adapter.cpp"), adapter());
        if (entry_.reshaped) {
            course::write_file(compiled_source(), with_shape(course::read_file(entry_.source),
                                                             rung().knob, entry_.shape));
        }
        for (const Words& command : commands()) {
            const course::Exit exit = course::run_captured({command}, std::chrono::minutes(20));
            if (exit.succeeded()) continue;
            return "it does not compile\n" + course::shorten_paths(exit.output);
        }
        course::write_file(beside("stamp"), built_from);
        return "";
    }

private:
    [[nodiscard]] const Rung& rung() const { return *entry_.rung; }
    [[nodiscard]] std::string beside(const std::string& name) const {
        return entry_.module.parent_path() / name;
    }
    [[nodiscard]] std::string compiled_source() const {
        return entry_.reshaped ? beside(entry_.source.filename()) : entry_.source.string();
    }

    [[nodiscard]] std::vector<fs::path> include_folders() const {
        if (rung().origin == Origin::own) return {own_folder()};
        return {own_folder(), entry_.source.parent_path(),
                (toolchain.root / "chapters" / rung().file).parent_path()};
    }

    // A file's own header if it has one, and otherwise its exercise's.
    [[nodiscard]] std::string adapter() const {
        const fs::path own = fs::path(entry_.source).replace_extension(".hpp");
        const fs::path exercise = fs::path(rung().file).parent_path().filename().concat(".hpp");
        return fmt::format(
            "#include \"rung.hpp\"\n#include \"{}\"\n"
            "extern \"C\" void run_{}(const bench::Operands& o) {{ {}; }}\n",
            (fs::exists(own) ? own.filename() : exercise).string(),
            course::replace_all(entry_.ladder->name, "-", "_"), rung().call);
    }

    [[nodiscard]] std::vector<Words> commands() const {
        Words inputs = {compiled_source()};
        if (!rung().call.empty()) inputs.push_back(beside("adapter.cpp"));
        for (const fs::path& folder : include_folders()) inputs.push_back("-I" + folder.string());
        const auto with_inputs = [&](Words command, const Words& after) {
            command.insert(command.end(), inputs.begin(), inputs.end());
            command.insert(command.end(), after.begin(), after.end());
            command.insert(command.end(), {"-o", entry_.module});
            return command;
        };
        if (rung().device() == "cpu") {
            return {with_inputs({toolchain.cxx, "-std=c++20", "-O3", "-shared", "-fPIC"}, {})};
        }
        if (options_.rehearse) {
            const std::string object = beside("rung.o");
            Words compile = {toolchain.warpsim_nvcc, "--no-debug-pass", "-Xcompiler=-fPIC", "-c"};
            std::copy_if(inputs.begin(), inputs.end(), std::back_inserter(compile),
                         [](const std::string& word) { return !word.ends_with(".cpp"); });
            compile.insert(compile.end(), {"-o", object});
            inputs.front() = object;
            return {compile, with_inputs({toolchain.cxx, "-shared", "-fPIC"}, {})};
        }
        Words nvcc = {};
        for (const std::string& word : toolchain.nvcc) {
            nvcc.push_back(course::replace_all(word, "{arch}", course::nvidia_gpu().architecture));
        }
        nvcc.insert(nvcc.end(), {"-shared", "-Xcompiler=-fPIC", "-Xlinker=--no-undefined"});
        return {with_inputs(nvcc, library_of(rung()).flags)};
    }

    // Everything that the module is made from.
    [[nodiscard]] std::string stamp() const {
        std::string text = adapter() + course::read_file(entry_.source);
        for (const Words& command : commands())
            text += fmt::format("{}\n", fmt::join(command, " "));
        for (const fs::path& folder : include_folders()) {
            for (const fs::path& file : course::list_folder(folder)) {
                const std::string extension = file.extension();
                const bool header = extension.starts_with(".h") || extension == ".cuh";
                if (header && fs::is_regular_file(file)) text += course::read_file(file);
            }
        }
        return text;
    }

    const Entry& entry_;
    const Options& options_;
};

fs::path module_path(const Entry& entry, const Options& options) {
    const Rung& rung = *entry.rung;
    if (rung.device() == "opencl") return entry.source;
    const std::string name =
        rung.origin == Origin::own
            ? fs::path(rung.file).stem().string()
            : fmt::format("{}-{}-{}x{}{}", entry.ladder->name, rung.name, entry.shape.x,
                          entry.shape.y,
                          options.mine && rung.origin == Origin::answer ? "-mine" : "");
    return toolchain.build / "benchmarks" / (options.rehearse ? "rehearsal" : "modules") / name /
           "rung.so";
}

}  // namespace

bool has_solutions() { return fs::is_directory(toolchain.root / "solutions"); }

fs::path source_of(const Rung& rung, bool mine) {
    const fs::path file = rung.file;
    if (rung.origin == Origin::own) return own_folder() / file;
    if (rung.origin == Origin::starter) {
        return toolchain.root / "tests" / file.parent_path() / "starter" / file.filename();
    }
    return toolchain.root / (mine && rung.origin == Origin::answer ? "chapters" : "solutions") /
           file;
}

std::string obstacle(const Rung& rung, const Options& options) {
    if (rung.device() == "opencl") return toolchain.opencl_missing;
    if (rung.device() != "cuda") return rung.missing;
    if (!toolchain.cuda_missing.empty()) return toolchain.cuda_missing;
    if (!options.rehearse && !course::nvidia_gpu().missing.empty()) {
        return course::nvidia_gpu().missing;
    }
    return library_of(rung).missing;
}

std::vector<Entry> entries_of(const Ladder& ladder, const Rung& rung, const Options& options) {
    Entry first{&ladder, &rung};
    if (rung.origin == Origin::heat) return {first};

    first.source = source_of(rung, options.mine);
    first.fault = fs::is_regular_file(first.source)
                      ? course::why_not_text(first.source)
                      : course::shorten_paths(first.source) + " is missing";
    if (!first.fault.empty()) return {first};
    first.shape = read_shape(course::read_file(first.source), rung.knob);

    std::vector<Entry> entries = {first};
    for (const Shape shape : rung.shapes) {
        if (first.shape.x == 0 || shape == first.shape) continue;
        entries.push_back({&ladder, &rung, shape, true, first.source});
    }
    for (Entry& entry : entries) entry.module = module_path(entry, options);
    return entries;
}

void build_modules(std::vector<Entry>& entries, const Options& options) {
    std::map<fs::path, std::string> faults;  // By module: the libraries' rungs share theirs.
    std::vector<const Entry*> stale;
    for (const Entry& entry : entries) {
        if (entry.module.extension() != ".so" || !faults.emplace(entry.module, "").second) continue;
        if (!Job(entry, options).is_current()) stale.push_back(&entry);
    }
    if (stale.empty()) return;
    fmt::print(stderr, "Compiling {} {}...\n", stale.size(), stale.size() == 1 ? "file" : "files");

    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t index = next++; index < stale.size(); index = next++) {
            faults.at(stale[index]->module) = Job(*stale[index], options).run();
        }
    };
    std::vector<std::future<void>> threads(std::max(std::thread::hardware_concurrency(), 1U));
    for (std::future<void>& thread : threads) thread = std::async(std::launch::async, work);
    for (std::future<void>& thread : threads) thread.get();
    for (Entry& entry : entries) {
        if (faults.contains(entry.module)) entry.fault = faults[entry.module];
    }
}

}  // namespace bench
