// Each chunk finds its own box, and takes a lock only once.
#include <algorithm>
#include <execution>
#include <mutex>
#include <numeric>
#include <thread>

#include "stdpar.hpp"

Box advance(std::vector<Particle>& particles, float seconds) {
    std::vector<std::size_t> chunks(std::max(1U, std::thread::hardware_concurrency()));
    std::iota(chunks.begin(), chunks.end(), 0);
    Box bounds = empty_box();
    std::mutex mutex;
    std::for_each(std::execution::par, chunks.begin(), chunks.end(), [&](std::size_t chunk) {
        Box own = empty_box();
        for (std::size_t i = chunk; i < particles.size(); i += chunks.size()) {
            particles[i] = moved(particles[i], seconds);
            own = merge(own, box_around(particles[i]));
        }
        const std::lock_guard lock(mutex);
        bounds = merge(bounds, own);
    });
    return bounds;
}
