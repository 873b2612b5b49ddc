#include "course/directives.hpp"
#include "device.hpp"
#include "openacc_loops.hpp"

namespace course::directives {
namespace {

using detail::goals_apply;
using detail::where;
using offload::Copy;
using offload::Launch;

// The host may look at a value here and there, such as one for each time step.
constexpr std::size_t few_host_accesses = 100;
// libgomp sends each kernel a table of addresses and scalars, well under this size.
constexpr std::size_t argument_bytes = 512;
constexpr std::size_t least_threads_per_team = 8;

std::string count(std::size_t number, std::string_view noun, std::string_view plural = {}) {
    if (number == 1) return fmt::format("1 {}", noun);
    return plural.empty() ? fmt::format("{} {}s", number, noun)
                          : fmt::format("{} {}", number, plural);
}

std::string_view name_of(Direction direction) {
    return direction == Direction::to_device ? "to the device" : "to the host";
}

// The line whose copies, of those that `counts`, add up to the most bytes.
std::string blame(const Report& report, const std::function<bool(const Copy&)>& counts) {
    struct Tally {
        offload::Location location;
        std::size_t copies = 0;
        std::size_t bytes = 0;
    };
    std::vector<Tally> tallies;
    for (const Copy& copy : report.copies) {
        if (!counts(copy)) continue;
        auto tally = std::ranges::find(tallies, copy.location.offset,
                                       [](const Tally& t) { return t.location.offset; });
        if (tally == tallies.end()) tally = tallies.insert(tally, {copy.location});
        ++tally->copies;
        tally->bytes += copy.bytes;
    }
    if (tallies.empty()) return {};
    const Tally worst = std::ranges::max(tallies, {}, &Tally::bytes);
    return fmt::format("\n  {}  makes {}, {} bytes in all", where(worst.location),
                       count(worst.copies, "copy", "copies"), worst.bytes);
}

void require_parallel_openmp(const Launch& launch, std::size_t teams, std::string_view advice) {
    const bool enough_teams = launch.teams_with_work >= teams;
    const bool enough_threads =
        launch.threads_with_work >= least_threads_per_team * launch.teams_with_work;
    if (enough_teams && enough_threads) return;
    if (advice.empty()) {
        advice =
            enough_teams
                ? "`parallel for` starts a team's threads and shares its iterations among them."
                : "`target` alone starts one thread. `teams distribute` shares a loop among\n"
                  "teams, and `parallel for` among the threads of each.";
    }
    fail(fmt::format(
        "too few threads have work: you have {} in {}, the goal is at least {} teams of {}.\n"
        "  {}  launches the kernel\n{}",
        count(launch.threads_with_work, "thread"), count(launch.teams_with_work, "team"), teams,
        least_threads_per_team, where(launch.location), advice));
}

void require_parallel_openacc() {
    for (const detail::OpenAccKernel& kernel : detail::openacc_kernels()) {
        require(!kernel.serial, "the kernel at {} is `serial`: one thread runs all of it.",
                kernel.where);
        require(!kernel.parallel_loops.empty(),
                "no loop of the kernel at {} is shared out among threads.\n"
                "`parallel` alone has every gang run every iteration, and `kernels` leaves a loop\n"
                "serial unless GCC can prove it independent. GCC ignores an `independent` clause\n"
                "there, although other compilers obey it. `parallel loop` shares the loop out.",
                kernel.where);
        require(kernel.gang && kernel.vector,
                "the kernel at {} does not use the {} level; the goal is both gang and vector.\n"
                "Gangs fill the GPU's multiprocessors, and vector lanes fill each warp.",
                kernel.where, kernel.gang ? "vector" : "gang");
    }
    note("Not checked: races between the iterations of an OpenACC loop, which ran in order.");
}

}  // namespace

void require_on_device(const Report& report, std::size_t accesses) {
    if (!goals_apply()) return;
    std::string on_host;
    for (const offload::HostUse& use : report.host_uses) {
        if (use.accesses <= few_host_accesses) continue;
        on_host = fmt::format("\n  {}  runs on the host, which touches `{}` {} times",
                              where(use.location), use.array, use.accesses);
    }
    constexpr std::string_view advice =
        "A loop leaves the host only under `#pragma omp target`, or in OpenACC under\n"
        "`#pragma acc parallel`.";
    require(!report.launches.empty(), "no kernel ran on the device.{}\n{}", on_host, advice);
    require(on_host.empty(), "some of the work stayed on the host.{}\n{}", on_host, advice);

    std::size_t made = 0;
    for (const Launch& launch : report.launches) made += launch.accesses;
    require(made >= accesses,
            "the kernels made {} loads and stores, and the work takes at least {}.\n"
            "Is some of it done on the host?",
            made, accesses);
}

void require_parallel(const Report& report, std::size_t teams, std::string_view advice) {
    if (!goals_apply() || report.launches.empty()) return;
    const Launch busiest = std::ranges::max(report.launches, {}, &Launch::accesses);
    if (busiest.openacc) {
        require_parallel_openacc();
        return;
    }
    for (const Launch& launch : report.launches) {
        // A kernel that only moves a value or two has nothing to share out.
        if (launch.accesses * 20 >= busiest.accesses) {
            require_parallel_openmp(launch, teams, advice);
        }
    }
}

void require_parallel_loops_at_most(std::size_t loops, std::string_view advice) {
    if (!goals_apply()) return;
    for (const detail::OpenAccKernel& kernel : detail::openacc_kernels()) {
        if (kernel.parallel_loops.size() <= loops) continue;
        fail(fmt::format("the loop at {} is shared out among threads too.\n{}",
                         kernel.parallel_loops.back(), advice));
    }
}

void require_bytes_at_most(const Report& report, std::string_view array, Direction direction,
                           std::size_t goal, std::string_view advice) {
    if (!goals_apply()) return;
    const std::size_t bytes = report.bytes_copied(array, direction);
    if (bytes <= goal) return;
    const auto counts = [&](const Copy& c) { return c.array == array && c.direction == direction; };
    fail(fmt::format("bytes of `{}` copied {}: you have {}, the goal is {}{}.{}\n{}", array,
                     name_of(direction), bytes, goal == 0 ? "" : "at most ", goal,
                     blame(report, counts), advice));
}

void require_traffic_at_most(const Report& report, std::size_t goal, std::string_view advice) {
    if (!goals_apply()) return;
    const auto counts = [](const Copy& c) { return !c.array.empty() || c.bytes > argument_bytes; };
    std::size_t bytes = 0;
    for (const Copy& copy : report.copies) bytes += counts(copy) ? copy.bytes : 0;
    if (bytes <= goal) return;
    fail(fmt::format(
        "bytes copied between host and device: you have {}, the goal is at most {}.{}\n{}", bytes,
        goal, blame(report, counts), advice));
}

void require_atomics_per_thread_at_most(const Report& report, std::size_t goal,
                                        std::string_view advice) {
    if (!goals_apply()) return;
    for (const Launch& launch : report.launches) {
        const std::size_t threads = std::max<std::size_t>(launch.threads_started, 1);
        if (launch.atomics <= goal * threads) continue;
        fail(
            fmt::format("atomic updates per thread: you have {:.1f}, the goal is at most {}.\n"
                        "  {}  launches the kernel\n{}",
                        static_cast<double>(launch.atomics) / static_cast<double>(threads), goal,
                        where(launch.location), advice));
    }
}

void require_overlap_at_least(const Report& report, double share, std::string_view advice) {
    if (!goals_apply()) return;
    for (const Direction direction : {Direction::to_device, Direction::to_host}) {
        const auto counts = [&](const Copy& c) {
            return !c.array.empty() && c.direction == direction;
        };
        double bytes = 0;
        double free_bytes = 0;
        for (const Copy& copy : report.copies) {
            if (!counts(copy)) continue;
            bytes += static_cast<double>(copy.bytes);
            free_bytes += copy.may_overlap_kernel ? static_cast<double>(copy.bytes) : 0;
        }
        if (bytes > 0 && free_bytes >= share * bytes) continue;
        const auto stuck = [&](const Copy& c) { return counts(c) && !c.may_overlap_kernel; };
        fail(fmt::format(
            "bytes free to move {} while a kernel runs: you have {:.0f}%, the goal is at least "
            "{:.0f}%.{}\n{}",
            name_of(direction), bytes > 0 ? 100 * free_bytes / bytes : 0, 100 * share,
            blame(report, stuck), advice));
    }
}

}  // namespace course::directives
