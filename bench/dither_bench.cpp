#include "dither_bench.hpp"

#include <zimg.h>

#include <ranges>

#include "../src/halftone/density_grid.hpp"
#include "fail.hpp"

namespace gobo::test {
namespace {

constexpr int million = 1'000'000;
constexpr std::size_t fixed_kernels = 12;
constexpr const char* zimg = "dither peer zimg";
constexpr const char* pillow = "dither peer Pillow";

/// Its Floyd-Steinberg from the luma plane to 1 bit, with the best SIMD that it has for this machine.
Figures run_zimg(const std::vector<Frame>& frames) {
    zimg_image_format from;
    zimg_image_format_default(&from, ZIMG_API_VERSION);
    from.width = frames[0].format.size.width;
    from.height = frames[0].format.size.height;
    from.pixel_type = ZIMG_PIXEL_BYTE;
    from.pixel_range = ZIMG_RANGE_FULL;
    zimg_image_format to = from;
    to.depth = 1;
    zimg_graph_builder_params params;
    zimg_graph_builder_params_default(&params, ZIMG_API_VERSION);
    params.dither_type = ZIMG_DITHER_ERROR_DIFFUSION;
    params.cpu_type = ZIMG_CPU_AUTO_64B;
    const std::unique_ptr<zimg_filter_graph, decltype(&zimg_filter_graph_free)> graph(
        zimg_filter_graph_build(&from, &to, &params), zimg_filter_graph_free);
    std::size_t scratch_bytes = 0;
    if (!graph || zimg_filter_graph_get_tmp_size(graph.get(), &scratch_bytes) != 0) fail("zimg refused");
    FramePool pool;
    const Frame output = pool.make(frames[0].format);
    const Frame scratch = pool.make({.size = {1024, static_cast<int>(scratch_bytes / 4096 + 1)}});
    return cpu_time_of(frames, 5, [&](const Frame& frame) {
        const zimg_image_buffer_const in{ZIMG_API_VERSION,
                                         {{frame.planes[0].data, frame.planes[0].stride, ZIMG_BUFFER_MAX}}};
        const zimg_image_buffer out{ZIMG_API_VERSION,
                                    {{output.planes[0].data, output.planes[0].stride, ZIMG_BUFFER_MAX}}};
        if (zimg_filter_graph_process(graph.get(), &in, &out, scratch.planes[0].data, nullptr, nullptr,
                                      nullptr, nullptr) != 0)
            fail("zimg failed");
    });
}

Figures run_pillow(const std::string& folder, const std::string& colors) {
    Command command{"/usr/bin/python3", GOBO_PILLOW_PEER, colors};
    for (int i = 1; i <= 20; ++i) command.push_back(fmt::format("{}/still{:02}.tiff", folder, i));
    return {{"cpu_ms", std::stod(output_of(command))}};
}

std::string palette_for(const Frame& rgba, int count) {
    halftone::Palette pixels;
    for (int y = 0; y < rgba.format.size.height; y += 8) {
        for (int x = 0; x < rgba.format.size.width; x += 8) {
            const std::uint8_t* pixel = rgba.planes[0].row(y) + 4 * x;
            pixels.push_back({pixel[0], pixel[1], pixel[2]});
        }
    }
    std::string colors;
    for (const auto [r, g, b] : halftone::choose_palette(pixels, count))
        colors += fmt::format("{:02x}{:02x}{:02x},", r, g, b);
    return colors;
}

/// The map is a frame's luma. The dithering is of the very grid that the scatter chooses.
Figures run_scatter(const Frame& frame, bool grid_alone) {
    const halftone::Shades map{frame.planes[0].data, frame.format.size.width, frame.format.size.height,
                               frame.planes[0].stride};
    const std::vector<Frame> once(1);
    if (!grid_alone)
        return cpu_time_of(once, 10, [&](const Frame&) {
            benchmark::DoNotOptimize(halftone::scatter(map, {.count = million}));
        });
    const auto grid = halftone::DensityGrid::for_count(map, million);
    halftone::Plane<std::uint8_t> levels(grid.columns, grid.rows);
    const halftone::Shades shades = grid.shades.view();
    halftone::Ditherer dither;
    return cpu_time_of(once, 10, [&](const Frame&) {
        dither({shades.data, grid.columns, grid.rows, shades.stride}, levels.grid());
    });
}

}  // namespace

void add_dither(const std::string& gobo, const std::string& folder, const std::vector<Frame>& yuv,
                const std::vector<Frame>& rgba) {
    const auto add_effect = [](const std::string& name, const std::vector<Frame>& frames,
                               const EffectRequest& effect) {
        add("dither " + name, [&frames, effect] { return in_process(effect, frames, 2); });
    };
    const Params::value_type unsteady{"stable", "false"};
    add(zimg, [&] { return run_zimg(yuv); });
    add(pillow, [folder] { return run_pillow(folder, ""); });
    for (const std::string_view kernel : halftone::Kernel::names() | std::views::take(fixed_kernels + 1))
        add_effect(std::string(kernel), yuv, {"dither", {{"kernel", std::string(kernel)}, unsteady}});
    add_effect("blue-noise", yuv, {"dither", {{"kernel", "blue-noise"}, unsteady}});
    add_effect("stable", yuv, {"dither"});
    add_effect("serpentine", yuv, {"dither", {{"serpentine", "on"}, unsteady}});
    add_effect("serpentine, stable", yuv, {"dither", {{"serpentine", "on"}}});
    for (const int count : {16, 256}) {
        const std::string colors = palette_for(rgba[0], count);
        add(fmt::format("{} {}", pillow, count), [=] { return run_pillow(folder, colors); });
        add_effect(fmt::format("{} colours", count), rgba, {"dither", {{"palette", colors}, unsteady}});
        add_effect(fmt::format("{} colours, stable", count), rgba, {"dither", {{"palette", colors}}});
    }
    add("scatter a million", [&] { return run_scatter(yuv[0], false); });
    add("scatter's grid alone", [&] { return run_scatter(yuv[0], true); });
    add("scatter memory", [=] {
        return peak_memory({gobo, "scatter", folder + "/still01.tiff", "--count", "1000000", "-y", "-o",
                            folder + "/points.csv"});
    });
}

void print_dither(Medians& medians) {
    fmt::print("\n");
    versus(medians, "dither floyd-steinberg", pillow, 6);
    versus(medians, "dither floyd-steinberg", zimg, 2.5);
    versus(medians, "dither stable", pillow, 2);
    for (const std::string_view kernel :
         halftone::Kernel::names() | std::views::take(fixed_kernels) | std::views::drop(1))
        versus(medians, fmt::format("dither {}", kernel), pillow, 1);
    for (const char* name : {"dither serpentine", "dither serpentine, stable"})
        versus(medians, name, pillow, 1);
    for (const char* stable : {"", ", stable"}) {
        versus(medians, fmt::format("dither 16 colours{}", stable), fmt::format("{} 16", pillow), 3);
        versus(medians, fmt::format("dither 256 colours{}", stable), fmt::format("{} 256", pillow), 1);
    }
    versus(medians, "dither ostromoukhov", pillow, 1);
    versus(medians, "dither blue-noise", "", 0);
    versus(medians, "scatter a million", "scatter's grid alone", 0.1);
    if (medians.contains("scatter memory"))
        fmt::print("A million points to CSV: {:.0f} MB at the peak (target: under 200)\n",
                   medians["scatter memory"]["MB"]);
}

}  // namespace gobo::test
