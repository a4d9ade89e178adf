#include <limits>

#include "dither/dither_settings.hpp"
#include "fail.hpp"
#include "options.hpp"

namespace gobo::cli {
namespace {

double parse_real(const std::string& option, const std::string& text, double max) {
    return std::get<double>(ParamSpec{.name = option, .type = ParamType::real, .max = max}.parse(text));
}

Size parse_pieces(const std::string& text) try {
    const Size pieces = parse_size("--jigsaw", text);
    if (pieces.width == 0 || pieces.height == 0) throw UsageError(text);
    return pieces;
} catch (const UsageError&) {
    fail<UsageError>(
        "--jigsaw must be the pieces across and down, such as 10x8, within the limit of 10 million, not '{}'",
        text);
}

}  // namespace

std::vector<OptionRow> scatter_options(ScatterCommand& command) {
    halftone::ScatterOptions& options = command.options;
    // clang-format off
    return {
        {"MAP", "PICTURE", "A picture that is brighter where points are to be thicker",
            [&](const std::string& name) { command.map = name; }},
        {"-o,--output", "FILE", "A .csv, .json, .tmj, .png or .svg file; may be repeated. With none, or -, CSV is printed",
            [&](const std::string& name) { command.outputs.push_back(name); }},
        {"--size", "WxH", "An even map of this size; or scale the picture, or the jigsaw's table",
            [&](const std::string& text) { command.size = parse_size("--size", text); }},
        {"--count", "N", "Exactly this many points; without it, each white pixel of the dithered map is one",
            [&](const std::string& text) { options.count = static_cast<int>(parse_whole("--count", text, 0, halftone::max_points)); }},
        {"--seed", "N", "Another number gives other points",
            [&](const std::string& text) { options.seed = parse_whole("--seed", text, 0, std::numeric_limits<std::uint64_t>::max()); }},
        {"--kernel", "NAME|WEIGHTS", "As in gobo effects dither",
            [&](const std::string& text) { options.kernel = parse_kernel(text); }},
        {"--noise", "0-1", fmt::format("Breaks up regular patterns ({})", options.noise),
            [&](const std::string& text) { options.noise = parse_real("--noise", text, 1); }},
        {"--jitter", "0-1", fmt::format("The share of its cell over which a point may lie ({})", options.jitter),
            [&](const std::string& text) { options.jitter = parse_real("--jitter", text, 1); }},
        {"--min-distance", "PIXELS", "No two points are nearer than this",
            [&](const std::string& text) { options.min_distance = parse_real("--min-distance", text, 2 * max_side); }},
        {"--invert", "", "Make dark thick and light thin",
            [&](const std::string&) { command.invert = true; }},
        {"--normalize", "", "Stretch the map's shades from black to white",
            [&](const std::string&) { command.normalize = true; }},
        {"--levels", "N", "Give a grid of N kinds of tile, or heights, instead of points",
            [&](const std::string& text) { command.levels = static_cast<int>(parse_whole("--levels", text, 2, 256)); }},
        {"--jigsaw", "WxH", "Give each piece of a puzzle a place around a clear centre",
            [&](const std::string& text) { command.jigsaw = parse_pieces(text); }},
        {"-y,--overwrite", "", "Replace existing files",
            [&](const std::string&) { command.overwrite = true; }},
        {"-q,--quiet", "", "Print errors only",
            [&](const std::string&) { command.quiet = true; }},
    };
    // clang-format on
}

void check_scatter_options(const ScatterCommand& command, const std::set<std::string>& given) {
    const auto refuse_with = [&](const char* what, std::initializer_list<const char*> others) {
        for (const char* other : others) {
            if (given.contains(other))
                fail<UsageError>("{} means nothing with {}; leave one out", other, what);
        }
    };
    if (command.jigsaw)
        refuse_with("--jigsaw",
                    {"MAP", "--count", "--levels", "--jitter", "--min-distance", "--invert", "--normalize"});
    if (command.levels) refuse_with("--levels", {"--count", "--jitter", "--min-distance"});
    if (command.map) return;
    if (!command.size && !command.jigsaw)
        fail<UsageError>("give a picture, --size or --jigsaw; try gobo scatter --size 800x600 --count 500");
    if (command.size && (command.size->width == 0 || command.size->height == 0))
        fail<UsageError>("with no picture, --size needs both sides, as in 800x600");
    if (command.jigsaw) return;
    if (command.levels) fail<UsageError>("--levels needs a picture, whose shades choose the levels");
    refuse_with("an even map", {"--invert"});
    if (!command.options.count && command.options.min_distance == 0)
        fail<UsageError>("an even map needs --count or --min-distance");
}

}  // namespace gobo::cli
