#include <chrono>
#include <condition_variable>
#include <course/stdpar.hpp>
#include <mutex>

#include "stdpar.hpp"

using namespace course;

namespace {

// Holds the first thread that calls a function inside it until a second comes. So a parallel loop
// shows itself, and an unguarded update is lost, on every run and on any number of cores.
class Meeting {
public:
    void open() { waiting_ = true; }
    [[nodiscard]] bool happened() const { return happened_; }

    void attend() {
        std::unique_lock lock(mutex_);
        if (!waiting_) return;
        if (++present_ > 1) {
            happened_ = true;
            arrival_.notify_all();
        }
        arrival_.wait_for(lock, std::chrono::seconds(2), [&] { return happened_; });
        waiting_ = false;
    }

private:
    std::mutex mutex_;
    std::condition_variable arrival_;
    int present_ = 0;
    bool waiting_ = false;
    bool happened_ = false;
};

Meeting in_moved;
Meeting in_merge;
stdpar::Work moves("moved()");
stdpar::Work boxes("box_around()");
stdpar::Work merges("merge()");
stdpar::Work accesses("particles");  // Those in this file are not observed, so it counts them.

std::vector<float> flatten(const std::vector<Particle>& particles) {
    std::vector<float> values;
    for (const Particle& each : particles) {
        values.insert(values.end(), {each.x, each.y, each.velocity_x, each.velocity_y});
    }
    return values;
}

void check_advance(int count, bool watch) {
    std::vector<Particle> particles(count);
    for (Particle& each : particles) {
        each = {random_value<float>(10, 20), random_value<float>(-20, -10),
                random_value<float>(-1, 1), random_value<float>(-1, 1)};
    }
    const auto seconds = random_value<float>(1, 2);
    std::vector<Particle> expected = particles;
    Box bounds = empty_box();
    for (Particle& each : expected) {
        each = moved(each, seconds);
        bounds = merge(bounds, box_around(each));
    }

    if (watch) {
        in_moved.open();
        in_merge.open();
    }
    accesses = stdpar::Work("particles", particles);
    Box box{};
    stdpar::run({&moves, &boxes, &merges, &accesses}, [&] { box = advance(particles, seconds); });

    require_equal("particles", flatten(particles), flatten(expected),
                  {.columns = 4, .advice = "A row is one particle. Each must move exactly once."});
    require(box.particles == count,
            "The box counts {} particles, not {}.\nIf threads update one shared box, they "
            "overwrite each other. Let a reduction combine them.",
            box.particles, count);
    require_equal("{left, right, bottom, top}",
                  std::array{box.left, box.right, box.bottom, box.top},
                  std::array{bounds.left, bounds.right, bounds.bottom, bounds.top},
                  {.advice = "The starting value is merged in too: it must be empty_box()."});
}

}  // namespace

Particle moved(const Particle& particle, float seconds) {
    stdpar::count(moves);
    stdpar::count(accesses);
    in_moved.attend();
    return {particle.x + seconds * particle.velocity_x, particle.y + seconds * particle.velocity_y,
            particle.velocity_x, particle.velocity_y};
}

Box box_around(const Particle& particle) {
    stdpar::count(boxes);
    stdpar::count(accesses);
    return {particle.x, particle.x, particle.y, particle.y, 1};
}

Box merge(const Box& one, const Box& other) {
    stdpar::count(merges);
    const Box both{std::min(one.left, other.left), std::max(one.right, other.right),
                   std::min(one.bottom, other.bottom), std::max(one.top, other.top),
                   one.particles + other.particles};
    in_merge.attend();
    return both;
}

Box empty_box() {
    constexpr float far = std::numeric_limits<float>::max();
    return {far, -far, far, -far, 0};
}

TEST_CASE("the particles move, and the box holds them") {
    for (const int count : {0, 1, 2, 257}) {
        CAPTURE(count);
        check_advance(count, false);
    }
}

TEST_CASE("threads share both the moving and the merging") {
    check_advance(50'021, true);
    // Four equal chunks, one for each thread, are enough.
    for (const stdpar::Work* work : {&moves, &boxes, &merges}) stdpar::require_spread(*work, 0.3);
    require(in_moved.happened(),
            "moved() never ran on two threads at once.\nAn algorithm is parallel only if its first "
            "argument is a policy such as std::execution::par.");
    require(in_merge.happened(),
            "merge() never ran on two threads at once.\nA plain loop, or a lock round one shared "
            "box, makes the threads take turns. Use a parallel reduction.");
}
