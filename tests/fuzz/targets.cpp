#include "targets.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "basic_host.hpp"
#include "fail.hpp"
#include "gobo/halftone.hpp"
#include "isf_glsl.hpp"
#include "option_values.hpp"
#include "osc_commands.hpp"
#include "preset.hpp"
#include "renderer.hpp"
#include "seam_rays.hpp"

namespace gobo::test {
namespace {

void require(bool holds, const char* what) {
    if (!holds) throw std::logic_error(what);
}

std::string take_line(std::string_view& text) {
    const std::string line(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

/// An input must not depend on this machine's files.
class HostWithNoFiles final : public BasicHost {
public:
    Bytes asset(const std::string& name) override { fail("there is no file '{}'", name); }
};

void render_once(Renderer& renderer) {
    const Frame frame = FramePool().make({.size = {45, 26}});
    for (int y = 0; y < 26; ++y) std::iota(frame.planes[0].row(y), frame.planes[0].row(y) + 4 * 45, 9 * y);
    require(renderer.start(frame, {})().format.size == frame.format.size, "a chain keeps the size");
}

/// A line for the effect, and one for each key=value.
void effect_arguments(std::string_view input) {
    EffectRequest effect{take_line(input)};
    while (!input.empty()) {
        const std::string word = take_line(input);
        const std::size_t equals = word.find('=');
        effect.params.emplace_back(word.substr(0, equals), word.substr(equals + 1));
    }
    if (!EffectSpec(effect).type->make_cpu) return;
    HostWithNoFiles host;
    Renderer renderer(make_chain({effect}), {.backend = Backend::cpu}, host);
    render_once(renderer);
}

/// A line for the option, and then its value.
void option_value(std::string_view input) {
    const std::string option = take_line(input);
    if (option == "size") require(cli::parse_size(option, input).width <= max_side, "a size is in range");
    if (option == "fps") require(cli::parse_rate(option, input).time_of(1) > Ticks{}, "a frame takes time");
    if (option == "start") require(cli::parse_time(option, input) >= Ticks{}, "a time is not negative");
    if (option == "bitrate") require(cli::parse_bitrate(option, input) > 0, "a bit rate is positive");
    if (option == "osc") require(cli::parse_address(option, input).port < 65'536, "a port is in range");
}

void preset_text(std::string_view input) {
    HostWithNoFiles host;
    const auto saved_again = [&](std::string_view text) {
        const Renderer renderer(parse_preset(text, "look.toml"), {.backend = Backend::cpu}, host);
        return format_preset(renderer.chain(), "look.toml");
    };
    const std::string saved = saved_again(input);
    try {
        require(saved_again(saved) == saved, "a saved preset opens as it was");
    } catch (const Error& error) {
        throw std::logic_error(error.what());
    }
}

/// A line for the file's name, or an empty one for a list of colours.
void palette_file(std::string_view input) {
    const std::string name = take_line(input);
    const halftone::Palette palette = name.empty()
                                          ? halftone::parse_colors(input)
                                          : halftone::parse_palette(Bytes(input.begin(), input.end()), name);
    require(!palette.empty() && palette.size() <= halftone::max_colors, "a palette is within its limits");
}

/// A line for the kernel, one for the tiles, and one whose length chooses the other options.
void custom_kernel(std::string_view input) {
    halftone::Options options{.kernel = halftone::Kernel::parse(take_line(input))};
    if (const std::string tiles = take_line(input); !tiles.empty())
        options.tiles = halftone::parse_tiles(tiles);
    options.serpentine = input.size() % 2 == 1;
    const int levels = 2 + static_cast<int>(input.size() / 2 % 4);
    constexpr int side = 37;
    Bytes cells(side * side);
    std::iota(cells.begin(), cells.end(), 0);
    const halftone::Grid<std::uint8_t> grid{cells.data(), side, side};
    halftone::Ditherer(options, levels)(grid, grid);
    require(std::ranges::max(cells) < levels, "every cell is a level");
}

void isf_file(std::string_view input) {
    const isf::Document document = isf::read_document({.path = "look.fs", .fragment = std::string(input)});
    for (std::size_t pass = 0; pass < document.passes.size(); ++pass)
        isf::translate(document, pass, "330", true);
    try {
        for (const ParamSpec& spec : document.params) spec.parse(spec.initial);
    } catch (const Error& error) {
        throw std::logic_error(error.what());
    }
}

void osc_datagram(std::string_view input) {
    Bytes packet(input.begin(), input.end());
    const auto messages = parse_osc(packet);
    if (!messages) fail("the packet is malformed");
    HostWithNoFiles host;
    const std::vector<EffectRequest> effects{{"edges"}, {"dither"}, {"ascii"}};
    Renderer renderer(make_chain(effects), {.backend = Backend::cpu}, host);
    const auto is_applied = [&](const OscMessage& message) {
        try {
            renderer.apply(osc_edits(message, renderer.chain()));
            return true;
        } catch (const Error&) {
            return false;
        }
    };
    if (std::ranges::count_if(*messages, is_applied) == 0) fail("no message had an effect");
    render_once(renderer);
}

void mesh_file(std::string_view input) {
    HostWithNoFiles host;
    const std::string name = input.starts_with('{') ? "model.gltf" : "model.obj";
    mesh::Mesh read = mesh::read_mesh({input.begin(), input.end()}, name, host);
    prepare(read, false);
    if (!read.is_unwrapped && judge_uvs(mesh::Surface(read)) != mesh::UvQuality::good) unwrap(read);
    const mesh::Surface surface(std::move(read));
    const mesh::Atlas atlas(surface, 24);
    for (const mesh::Vertex& vertex : inset_vertices(atlas))
        require(std::isfinite(length(vertex.position) + length(vertex.inset)), "a vertex is finite");
    for (const auto& [axes, reach] :
         {std::pair(mesh::Axes::texels, 6.0F), std::pair(mesh::Axes::surface, 0.3F)}) {
        require(mesh::SeamRays(atlas, axes, reach, true).rays.size() % mesh::SeamRays::rays_a_tile == 0,
                "a tile has all its rays");
    }
}

}  // namespace

const std::map<std::string, FuzzTarget>& fuzz_targets() {
    static const std::map<std::string, FuzzTarget> targets{
        {"effect", effect_arguments}, {"option", option_value},  {"preset", preset_text},
        {"palette", palette_file},    {"kernel", custom_kernel}, {"isf", isf_file},
        {"osc", osc_datagram},        {"mesh", mesh_file}};
    return targets;
}

}  // namespace gobo::test
