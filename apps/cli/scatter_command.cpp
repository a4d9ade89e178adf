#include "commands.hpp"
#include "fail.hpp"
#include "native_host.hpp"
#include "scatter_files.hpp"
#include "source.hpp"

namespace gobo::cli {
namespace {

DensityMap load_map(const ScatterCommand& command) {
    if (!command.map) return {*command.size, Bytes(command.size->width * command.size->height, 255)};
    NativeHost host;
    const Bytes bytes = host.asset(*command.map);
    Frame picture = at_origin(*command.map, [&] { return host.decode_picture(bytes, PictureUse::data); });
    if (command.size) {
        FrameFormat scaled = picture.format;
        scaled.size = wanted_size({.size = command.size, .nearest = true}, scaled.size);
        const Size own = picture.format.size;
        if (!command.levels && scaled.size.width >= own.width && scaled.size.height >= own.height)
            return DensityMap::of(picture, command.invert, command.normalize).enlarged(scaled.size);
        picture = host.conversion(picture.format, scaled)(picture);
    }
    return DensityMap::of(picture, command.invert, command.normalize);
}

ScatterLayout lay_out(const ScatterCommand& command) {
    const halftone::ScatterOptions& options = command.options;
    if (const std::optional<Size> pieces = command.jigsaw) {
        const Jigsaw jigsaw{*pieces,
                            {2 * pieces->width, 2 * pieces->height},
                            halftone::jigsaw(pieces->width, pieces->height, options)};
        return command.size ? in_pixels(jigsaw, *command.size) : jigsaw;
    }
    DensityMap map = load_map(command);
    if (!command.levels) {
        std::vector<halftone::Point> points = halftone::scatter(map.grid(), options);
        return PointField{std::move(map), std::move(points)};
    }
    halftone::Ditherer dither({.kernel = options.kernel, .noise = options.noise, .seed = options.seed},
                              *command.levels);
    LevelGrid grid{map.size, {dither.shades().begin(), dither.shades().end()}, Bytes(map.shades.size())};
    dither(map.grid(), {grid.levels.data(), map.size.width, map.size.height});
    return grid;
}

}  // namespace

void execute(const ScatterCommand& command) {
    std::vector<std::string> names = command.outputs;
    const bool to_console = std::erase(names, "-") > 0 || names.empty();
    const ScatterFiles files(std::move(names), command.levels, command.overwrite);
    std::vector<Endpoint> written;
    std::ranges::transform(files.all_names(), std::back_inserter(written), Endpoint::of_file);
    check_no_clash(command.map ? Endpoint::of_file(*command.map) : Endpoint{Endpoint::Kind::blank}, written);
    files.check();

    const ScatterLayout layout = lay_out(command);
    const auto* field = std::get_if<PointField>(&layout);
    if (field != nullptr && field->points.empty() && !command.options.count && !command.quiet)
        print_message("warning: the map is too dark to give a point; give --count or --normalize");
    files.write(layout);
    if (to_console) print(as_csv(layout));
}

}  // namespace gobo::cli
