#include <course/opencl.hpp>

#include "cl-ndrange.hpp"

using namespace course;

namespace {

void require_snug_range(const opencl::Command& launch, const Region& region) {
    require(launch.dimensions == 2, "Your range has {} dimension(s). An image needs 2.",
            launch.dimensions);
    require(launch.chose_local && launch.group_size() >= 32,
            "Choose a work-group of at least 32 work-items. Left to itself, a driver must find one "
            "that divides the range, and for a prime width that can be a single work-item.");
    const std::array<int, 2> sides{region.width, region.height};
    for (const int dimension : {0, 1}) {
        const auto side = static_cast<std::size_t>(sides.at(dimension));
        const std::size_t global = launch.global.at(dimension);
        const std::size_t local = launch.local.at(dimension);
        require(global >= side && global < side + local,
                "Dimension {} has {} work-items in groups of {}, for a {} of {}.\nRound it up to "
                "whole groups, and no further.",
                dimension, global, local, dimension == 0 ? "width" : "height", side);
    }
}

void require_a_pixel_each(const opencl::Accesses& accesses) {
    require(accesses.flow.bytes_seen_by_host == 0,
            "Your host code read or mapped {} bytes of the image. Leave the pixels on the device, "
            "and let the kernel invert them.",
            accesses.flow.bytes_seen_by_host);
    // A pixel takes one load and one store. The rest is room for reading it again.
    opencl::require_at_most("bytes accessed by the busiest work-item", accesses.busiest_item(), 8,
                            "Each work-item inverts one pixel: the one at its global ids.");
    for (const opencl::Spread& launch : accesses.launches) {
        opencl::require_at_most(
            "bytes between the pixels of neighbours in dimension 0",
            static_cast<double>(launch.store_stride), 8,
            "Let get_global_id(0) choose the column, and get_global_id(1) the row.");
    }
}

}  // namespace

TEST_CASE("the region is inverted and the rest is not") {
    const cl::Program program = opencl::build(source_path("cl-ndrange.cl"));
    using Shape = std::array<int, 2>;
    const Shape shape =
        opencl::driver_sizes<Shape>({{101, 43}}, {{1031, 263}}, {{4099, 2053}}).back();
    const int pitch = shape[0];
    const int rows = shape[1];
    const std::vector<Region> regions{{0, 0, 1, 1},   {0, 0, 64, 32},
                                      {5, 3, 67, 17}, {pitch - 33, rows - 9, 33, 9},
                                      {40, 2, 3, 37}, {0, 0, pitch, rows}};
    for (const Region& region : regions) {
        INFO(fmt::format("{} x {} pixels at ({}, {})", region.width, region.height, region.left,
                         region.top));
        auto pixels = random_values<cl_uchar>(static_cast<std::size_t>(pitch) * rows, 0, 255);
        const cl::Buffer image = opencl::to_device(pixels);
        const opencl::Trace trace = opencl::run(
            [&] { invert_region(opencl::session().queue, program, image, pitch, region); });
        const std::vector<opencl::Command> launches = trace.launches();

        require(launches.size() == 1, "You launched {} kernels. Launch one.", launches.size());
        require_snug_range(launches.front(), region);
        for (int y = region.top; y < region.top + region.height; ++y) {
            for (int x = region.left; x < region.left + region.width; ++x) {
                pixels[y * pitch + x] = 255 - pixels[y * pitch + x];
            }
        }
        require_equal("image", opencl::to_host<cl_uchar>(image), pixels,
                      {.columns = static_cast<std::size_t>(pitch),
                       .advice = "get_global_id includes the launch's offset. The last work-groups "
                                 "reach past the region."});
        require_a_pixel_each(trace.accesses);
    }
}
