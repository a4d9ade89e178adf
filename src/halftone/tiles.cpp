#include <charconv>

#include "gobo/halftone.hpp"
#include "words.hpp"

namespace gobo::halftone {
namespace {

struct TileSet {
    std::string_view name;
    std::string_view tiles;
};

constexpr TileSet tile_sets[]{
    {"lines", "0000 1100 0011 1010 0101 1111"},
    {"horizontal", "0000 1100 1111"},
    {"vertical", "0000 1010 1111"},
    {"checks", "0000 1001 1111"},
    {"steps", "0000 1000 1001 1101 1111"},
    {"corners", "0000 1000 0100 0010 0001 0111 1011 1101 1110 1111"},
};

}  // namespace

std::vector<std::uint8_t> parse_tiles(std::string_view text) {
    if (const TileSet* set = find_named(tile_sets, text)) text = set->tiles;
    std::vector<std::uint8_t> tiles;
    for (const std::string_view word : split(text, " \t,;")) {
        const char* begin = &word.front();
        if (word.size() != 4 || std::from_chars(begin, begin + 4, tiles.emplace_back(), 2).ptr != begin + 4)
            refuse("'", word, "' is neither a set of tiles nor a tile of four 0s and 1s, such as 1100");
    }
    return tiles;
}

std::vector<std::string_view> tile_set_names() {
    return names_in(tile_sets);
}

}  // namespace gobo::halftone
