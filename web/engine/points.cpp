#include "points.hpp"

#include "density_map.hpp"
#include "dither/dither_settings.hpp"
#include "fail.hpp"
#include "text.hpp"

namespace gobo::web {

std::vector<halftone::Point> scatter(const Frame& map, const Json& options) {
    halftone::ScatterOptions chosen;
    bool invert = false;
    bool normalize = false;
    for (const auto& option : options.items()) {
        const std::string& name = option.key();
        const auto text = option.value().get<std::string>();
        const auto parse = [&](ParamType type, double max = 0) {
            return ParamSpec{.name = name, .type = type, .max = max}.parse(text);
        };
        if (name == "count") {
            chosen.count = std::get<int>(parse(ParamType::integer, halftone::max_points));
        } else if (name == "seed") {
            chosen.seed = std::get<int>(parse(ParamType::integer, INT32_MAX));
        } else if (name == "kernel") {
            chosen.kernel = parse_kernel(text);
        } else if (name == "noise" || name == "jitter") {
            (name == "noise" ? chosen.noise : chosen.jitter) = std::get<double>(parse(ParamType::real, 1));
        } else if (name == "minDistance") {
            chosen.min_distance = std::get<double>(parse(ParamType::real, 2 * max_side));
        } else if (name == "invert" || name == "normalize") {
            (name == "invert" ? invert : normalize) = std::get<bool>(parse(ParamType::boolean));
        } else {
            const std::vector<std::string> names{"count",  "seed",        "kernel", "noise",
                                                 "jitter", "minDistance", "invert", "normalize"};
            fail<UsageError>("scatter has no option '{}'; {}", name, suggest(name, names));
        }
    }
    if (map.planes[0].data != nullptr)
        return halftone::scatter(DensityMap::of(map, invert, normalize).grid(), chosen);
    if (!chosen.count && chosen.min_distance == 0) fail<UsageError>("an even map needs count or minDistance");
    const Size size = map.format.size;
    return halftone::scatter(DensityMap{size, Bytes(size.width * size.height, 255)}.grid(), chosen);
}

}  // namespace gobo::web
