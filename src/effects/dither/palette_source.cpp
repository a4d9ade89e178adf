#include "palette_source.hpp"

#include <algorithm>
#include <filesystem>
#include <sstream>
#include <unordered_set>

#include "fail.hpp"
#include "params.hpp"
#include "text.hpp"

namespace gobo {
namespace {

bool is_automatic(std::string_view text) {
    return lower_case(text.substr(0, text.find(':'))) == "auto";
}

bool is_bare_word(std::string_view text) {
    return text.find_first_of("./\\") == std::string_view::npos;
}

bool is_list(std::string_view text) {
    return is_bare_word(text) &&
           (text.find_first_of(",;#") != std::string_view::npos ||
            text.find_first_not_of("0123456789abcdefABCDEF \t\r\n") == std::string_view::npos);
}

int automatic_count(std::string_view text) {
    if (text.find(':') == std::string_view::npos)
        fail<UsageError>("give auto a number of colours, as in auto:16");
    const ParamSpec spec{
        .name = "the N of auto:N", .type = ParamType::integer, .min = 2, .max = halftone::max_colors};
    return std::get<int>(spec.parse(text.substr(text.find(':') + 1)));
}

/// The paper is white, unless every ink is light or one would be lost on it.
PaletteSource typed_palette(std::string text) {
    PaletteSource source{halftone::parse_colors(text)};
    std::ranges::replace_if(text, [](char letter) { return letter == ',' || letter == ';'; }, ' ');
    std::istringstream words(text);
    std::vector<halftone::Color*> clear;
    int darkest = 255;
    int lightest = 0;
    for (halftone::Color& color : source.colors) {
        std::string word;
        words >> word;
        if (word.size() - (word.find_first_of("#xX") + 1) == 8 && word.ends_with("00")) {
            clear.push_back(&color);
        } else {
            darkest = std::min(darkest, luma_of(color.r, color.g, color.b));
            lightest = std::max(lightest, luma_of(color.r, color.g, color.b));
        }
    }
    if (clear.size() == source.colors.size())
        fail<UsageError>("every colour is clear; add an ink, as in 000000,00000000");
    const std::uint8_t shade = darkest > 128 || 255 - lightest < std::min(darkest, 16) ? 0 : 255;
    for (halftone::Color* entry : clear) source.paper = *entry = {shade, shade, shade};
    return source;
}

bool is_picture(const std::string& name, const Bytes& bytes) {
    constexpr std::array extensions{".png",  ".gif", ".bmp", ".webp", ".tif",
                                    ".tiff", ".ppm", ".tga", ".avif"};
    const std::string_view start(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    const std::string extension = lower_case(std::filesystem::path(name).extension().string());
    if (extension == ".jpg" || extension == ".jpeg")
        fail("JPEG does not keep colours exactly; save the swatches as PNG");
    return start.starts_with("\x89PNG") || std::ranges::count(extensions, extension) > 0;
}

/// Each colour once, in reading order. What is wholly transparent is the gap between swatches.
halftone::Palette swatches_in(const Frame& picture) {
    halftone::Palette palette;
    std::unordered_set<int> seen;
    for (int y = 0; y < picture.format.size.height; ++y) {
        const std::uint8_t* pixel = picture.planes[0].row(y);
        for (int x = 0; x < picture.format.size.width; ++x, pixel += 4) {
            if (pixel[3] > 0 && seen.insert(pixel[0] << 16 | pixel[1] << 8 | pixel[2]).second)
                palette.push_back({pixel[0], pixel[1], pixel[2]});
        }
        if (palette.size() > halftone::max_colors)
            fail("it is past the limit of {} colours; give a picture of flat swatches", halftone::max_colors);
    }
    if (palette.empty()) fail("it holds no colours");
    return palette;
}

Bytes read_file(const std::string& name, Host& host) try { return host.asset(name); } catch (const Error&) {
    if (!is_bare_word(name)) throw;
    const std::vector<std::string_view> names = halftone::palette_names();
    fail<UsageError>("there is no palette or file '{}'; {}", name,
                     suggest(name, std::vector<std::string>(names.begin(), names.end())));
}

}  // namespace

bool is_palette_path(std::string_view text) {
    return !is_automatic(text) && !is_list(text) && !halftone::named_palette(text);
}

PaletteSource load_palette(const std::string& text, Host& host) {
    if (text.empty()) return {};
    if (is_automatic(text)) return {.automatic = automatic_count(text)};
    if (std::optional<halftone::Palette> named = halftone::named_palette(text)) return {std::move(*named)};
    if (is_list(text)) return at_origin("palette", [&] { return typed_palette(text); });
    const Bytes bytes = read_file(text, host);
    return {at_origin(fmt::format("the palette '{}'", text), [&] {
        return is_picture(text, bytes) ? swatches_in(host.decode_picture(bytes, PictureUse::color))
                                       : halftone::parse_palette(bytes, text);
    })};
}

}  // namespace gobo
