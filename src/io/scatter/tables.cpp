// These are written as they go: a tree of ten million JSON values would take gigabytes.

#include <fmt/compile.h>
#include <fmt/format.h>

#include "layout.hpp"

namespace gobo {
namespace {

void write_csv(const PointField& field, fmt::memory_buffer& text) {
    fmt::format_to(fmt::appender(text), "x,y\n");
    for (const auto [x, y] : field.points) fmt::format_to(fmt::appender(text), FMT_COMPILE("{},{}\n"), x, y);
}

void write_csv(const LevelGrid& grid, fmt::memory_buffer& text) {
    fmt::format_to(fmt::appender(text), "x,y,level\n");
    for (int i = 0; i < std::ssize(grid.levels); ++i) {
        fmt::format_to(fmt::appender(text), FMT_COMPILE("{},{},{}\n"), i % grid.size.width,
                       i / grid.size.width, grid.levels[i]);
    }
}

void write_csv(const Jigsaw& jigsaw, fmt::memory_buffer& text) {
    fmt::format_to(fmt::appender(text), "x,y,piece,column,row\n");
    for (int i = 0; i < std::ssize(jigsaw.places); ++i) {
        fmt::format_to(fmt::appender(text), "{},{},{},{},{}\n", jigsaw.places[i].x, jigsaw.places[i].y, i,
                       i % jigsaw.pieces.width, i / jigsaw.pieces.width);
    }
}

/// One object, whose last member is a list of `count` items that write_item() writes, one a line.
template <class WriteItem>
std::string json_of(Size size, const std::string& members, std::ptrdiff_t count, WriteItem write_item) {
    fmt::memory_buffer text;
    fmt::format_to(fmt::appender(text), R"({{"width": {}, "height": {}, {}: [)", size.width, size.height,
                   members);
    for (int i = 0; i < count; ++i) {
        text.append(std::string_view(i == 0 ? "\n" : ",\n"));
        write_item(fmt::appender(text), i);
    }
    text.append(std::string_view("\n]}\n"));
    return fmt::to_string(text);
}

std::string json_of(const PointField& field) {
    return json_of(field.map.size, R"("points")", std::ssize(field.points), [&](fmt::appender to, int i) {
        fmt::format_to(to, FMT_COMPILE(R"({{"x": {}, "y": {}}})"), field.points[i].x, field.points[i].y);
    });
}

std::string json_of(const LevelGrid& grid) {
    return json_of(
        grid.size, fmt::format(R"("levels": {}, "grid")", grid.shades.size()), grid.size.height,
        [&](fmt::appender to, int y) {
            fmt::format_to(
                to, "[{}]",
                fmt::join(std::span(grid.levels).subspan(y * grid.size.width, grid.size.width), ","));
        });
}

std::string json_of(const Jigsaw& jigsaw) {
    const auto [columns, rows] = jigsaw.pieces;
    return json_of(jigsaw.table, fmt::format(R"("columns": {}, "rows": {}, "points")", columns, rows),
                   std::ssize(jigsaw.places), [&](fmt::appender to, int i) {
                       fmt::format_to(to, R"({{"x": {}, "y": {}, "piece": {}, "column": {}, "row": {}}})",
                                      jigsaw.places[i].x, jigsaw.places[i].y, i, i % jigsaw.pieces.width,
                                      i / jigsaw.pieces.width);
                   });
}

}  // namespace

std::string as_csv(const ScatterLayout& layout) {
    fmt::memory_buffer text;
    std::visit([&](const auto& held) { write_csv(held, text); }, layout);
    return fmt::to_string(text);
}

std::string as_json(const ScatterLayout& layout) {
    return std::visit([](const auto& held) { return json_of(held); }, layout);
}

}  // namespace gobo
