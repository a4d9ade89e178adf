// https://doc.mapeditor.org/en/stable/reference/json-map-format/

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "fail.hpp"
#include "layout.hpp"
#include "text.hpp"

namespace gobo {
namespace {

using Json = nlohmann::ordered_json;

/// A map of one layer, whose last member is `list`. That comes as text, because it may be very long.
std::string map_with(Size tiles, Size tile, std::size_t objects, const Json& tilesets, Json layer,
                     const char* key, const fmt::memory_buffer& list) {
    layer.update({{"id", 1}, {"x", 0}, {"y", 0}, {"opacity", 1}, {"visible", true}});
    layer[key] = Json::array();
    const Json map{{"type", "map"},
                   {"version", "1.8"},
                   {"orientation", "orthogonal"},
                   {"renderorder", "right-down"},
                   {"infinite", false},
                   {"width", tiles.width},
                   {"height", tiles.height},
                   {"tilewidth", tile.width},
                   {"tileheight", tile.height},
                   {"nextlayerid", 2},
                   {"nextobjectid", objects + 1},
                   {"tilesets", tilesets},
                   {"layers", Json::array({layer})}};
    std::string text = map.dump(1) + "\n";
    return text.insert(text.rfind("[]") + 1, list.begin(), list.size());
}

/// The tiles are as large as can divide the map, up to 32 pixels.
template <class WriteObject>
std::string object_map(Size size, const char* name, std::size_t count, WriteObject write_object) {
    fmt::memory_buffer list;
    for (int i = 0; i < static_cast<int>(count); ++i) {
        fmt::format_to(fmt::appender(list), R"({}{{"id":{},"rotation":0,"visible":true,)",
                       i == 0 ? "\n" : ",\n", i + 1);
        write_object(fmt::appender(list), i);
        list.push_back('}');
    }
    int tile = 32;
    while (std::gcd(size.width, size.height) % tile != 0) --tile;
    return map_with({size.width / tile, size.height / tile}, {tile, tile}, count, Json::array(),
                    {{"type", "objectgroup"}, {"name", name}, {"draworder", "topdown"}}, "objects", list);
}

std::string map_of(const PointField& field, const std::string& /*tileset*/) {
    return object_map(field.map.size, "points", field.points.size(), [&](fmt::appender to, int i) {
        fmt::format_to(to, R"("name":"","point":true,"x":{},"y":{},"width":0,"height":0)", field.points[i].x,
                       field.points[i].y);
    });
}

std::string map_of(const Jigsaw& given, const std::string& /*tileset*/) {
    const Jigsaw jigsaw = in_pixels(given);
    const double width = jigsaw.table.width / 2.0 / jigsaw.pieces.width;
    const double height = jigsaw.table.height / 2.0 / jigsaw.pieces.height;
    return object_map(jigsaw.table, "pieces", jigsaw.places.size(), [&](fmt::appender to, int i) {
        fmt::format_to(to, R"("name":"{}","x":{:g},"y":{:g},"width":{:g},"height":{:g})", i,
                       jigsaw.places[i].x - width / 2, jigsaw.places[i].y - height / 2, width, height);
    });
}

std::string map_of(const LevelGrid& grid, const std::string& tileset) {
    if (!decode_utf8(tileset)) fail("the name '{}' is not UTF-8, so a Tiled map cannot hold it", tileset);
    fmt::memory_buffer list;
    for (int i = 0; i < std::ssize(grid.levels); ++i)
        fmt::format_to(fmt::appender(list), "{}{}{}", i == 0 ? "" : ",", i % grid.size.width == 0 ? "\n" : "",
                       grid.levels[i] + 1);
    const std::size_t count = grid.shades.size();
    const Json tiles{{"firstgid", 1},
                     {"name", "levels"},
                     {"image", tileset},
                     {"imagewidth", count * tile_pixels},
                     {"imageheight", tile_pixels},
                     {"tilewidth", tile_pixels},
                     {"tileheight", tile_pixels},
                     {"tilecount", count},
                     {"columns", count},
                     {"margin", 0},
                     {"spacing", 0}};
    return map_with(
        grid.size, {tile_pixels, tile_pixels}, 0, Json::array({tiles}),
        {{"type", "tilelayer"}, {"name", "levels"}, {"width", grid.size.width}, {"height", grid.size.height}},
        "data", list);
}

}  // namespace

std::string as_tiled_map(const ScatterLayout& layout, const std::string& tileset) {
    return std::visit([&](const auto& held) { return map_of(held, tileset); }, layout);
}

}  // namespace gobo
