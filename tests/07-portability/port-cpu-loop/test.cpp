#include <course/cuda.hpp>

#include "port-cpu-loop.hpp"

using namespace course;

namespace {

const OptOut one_block(Floor::many_blocks,
                       "The point is to break the chain of days, which one large block can do.");

struct Account {
    int days;
    // Growth is close to 1, so the first day still shows in the last.
    std::vector<double> host_growth = random_values<double>(days, 0.999, 1.001);
    std::vector<double> host_deposit = random_values<double>(days, 0, 100);
    double opening = random_value<double>(1000, 2000);
    DeviceBuffer<double> growth{"growth", host_growth};
    DeviceBuffer<double> deposit{"deposit", host_deposit};
    DeviceBuffer<double> balance{"balance", static_cast<std::size_t>(days)};

    void run() const {
        daily_balances(growth.data(), deposit.data(), opening, balance.data(), days);
    }

    void require_right() const {
        std::vector<double> expected(days);
        double now = opening;
        for (int day = 0; day < days; ++day) {
            expected[day] = now = now * host_growth[day] + host_deposit[day];
        }
        // All terms are positive. Each day rounds twice in the reference, and as often in the
        // answer.
        require_close("balance", balance.to_host(), expected,
                      {.relative = 4.0 * (days + 1) * unit_roundoff<double>},
                      {.advice = "A run of days starts from the balance that all earlier days "
                                 "leave, and a deposit grows on every later day."});
    }
};

}  // namespace

TEST_CASE("every day's balance is right") {
    for (const int days : sizes({1, 2, 33, 257, 1025}, {1'000'003})) {
        CAPTURE(days);
        const Account account{days};
        run_on_device([&] { account.run(); });
        account.require_right();
    }
    require_no_leaks();
}

TEST_CASE("a day's growth may be 0") {
    const int days = 1025;
    Account account{days};
    account.host_growth[days / 3] = 0;
    account.growth = {"growth", account.host_growth};
    run_on_device([&] { account.run(); });
    account.require_right();
}

TEST_CASE("no thread walks through all the days") {
    const int days = 16'411;
    const Account account{days};
    const Report report = run_on_device([&] { account.run(); });
    account.require_right();
    require_sent_to_host_at_most(report, days, "Keep the days on the GPU.");
    // A lone thread makes 2 requests a day. Full warps make 1/16 for each pass over the inputs.
    require_at_most(
        report, {"global load requests per day", {&Counters::global_load_requests}, {}, days}, 0.5,
        "A request serves up to 32 threads, so a lone thread makes the most. Give many "
        "threads a run of days each, and read each day only a few times.");
    // A walk through the days takes at least 1.5 requests a day, even with wide accesses.
    constexpr std::string_view advice =
        "Each day still waits for the day before. Work out what each run of days does to a "
        "balance,\nfor all runs at the same time, and then combine the runs.";
    require_chain_at_most(report, days / 2, advice);
    // A warp that passes each day's two doubles to all of its lanes makes 4. A scan makes under 1.
    require_at_most(report, {"shuffles per day", {&Counters::warp_collectives}, {}, days}, 3,
                    advice);
}

TEST_CASE("a million days work too") {
    const int days = long_length();
    CAPTURE(days);
    const Account account{days};
    run_on_device([&] { account.run(); });
    account.require_right();
}

TEST_CASE("4 million days", "[.time]") {
    expect_work({.bytes_loaded = 16 << 22, .bytes_stored = 8 << 22});
    const Account account{1 << 22};
    time_on_device([&] { account.run(); });
    account.require_right();
}
