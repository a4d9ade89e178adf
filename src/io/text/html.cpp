#include "html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "text.hpp"

namespace gobo::text {
namespace {

/// Lengths are in ch, the advance of a monospace glyph, which is about 0.6 em in the common fonts.
constexpr double em_in_ch = 1 / 0.6;

constexpr std::string_view head = R"(<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Gobo</title>
<style>
body{{margin:0;min-height:100vh;display:flex;{background}}}
pre{{margin:auto;font-family:"DejaVu Sans Mono",Menlo,Consolas,monospace;font-variant-ligatures:none;
font-size:clamp(4px,{font:.4f}vw,16px);line-height:{height:.4f}ch;letter-spacing:{spacing:.4f}ch{stretch}}}
i{{display:inline-block;width:{width:.4f}ch;font-style:normal;vertical-align:top}}
{extra}</style>
</head>
<body>
<pre>
)";

/// No font's half blocks meet exactly, so the halves are painted as backgrounds behind unseen glyphs.
constexpr std::string_view half_block_style =
    "span{display:inline-block;vertical-align:top;-webkit-text-fill-color:transparent;padding-right:1px;"
    "margin-right:-1px}\n"
    ".t{background-image:linear-gradient(currentColor 50%,transparent 0)}\n"
    ".b{background-image:linear-gradient(transparent 50%,currentColor 0)}\n";

/// A span's own background is as high as its font, and would cover the line above or leave a gap.
constexpr std::string_view ground_style =
    "span{display:inline-block;vertical-align:top;padding:0 1px 2px 0;margin:0 -1px -2px 0}\n";

void append_head(const Page& page, std::string& out) {
    const double shape = static_cast<double>(page.cell.height) / page.cell.width;
    // A mosaic's symbols must fill their cells, so it is set in the font's own shape and then stretched.
    const double aspect = page.is_mosaic ? 2 : shape;
    const std::string stretch =
        aspect == shape ? "" : fmt::format(";transform:scaleY({:.4f});transform-origin:top", shape / aspect);
    // A cell is as small as it can be while it holds a glyph both ways.
    const double width = std::max<double>(page.span, em_in_ch / aspect);
    const std::string background =
        page.background == own_color ? "" : fmt::format("background:#{:06x}", page.background);
    const bool has_grounds =
        std::ranges::any_of(page.tiles, [&](Tile tile) { return tile.paper != page.background; });
    fmt::format_to(std::back_inserter(out), head, fmt::arg("background", background),
                   fmt::arg("font", 96 * em_in_ch / (width * page.size.width)), fmt::arg("width", width),
                   fmt::arg("height", width * aspect), fmt::arg("spacing", width - 1),
                   fmt::arg("stretch", stretch),
                   fmt::arg("extra", page.half_blocks ? half_block_style
                                     : has_grounds    ? ground_style
                                                      : ""));
}

void append_glyph(const Page& page, char32_t glyph, std::string& out) {
    // Past ASCII a glyph may come from another font, with any advance or direction: a box holds its place.
    const bool boxed = glyph >= 0x80 && !page.half_blocks;
    if (boxed) out += "<i>";
    append_escaped(out, glyph);
    if (boxed) out += "</i>";
}

/// Opens a span for tiles like this one, unless they need no colour.
bool open_run(const Page& page, Tile tile, std::string& out) {
    const bool inked = tile.ink != own_color;
    const bool papered = tile.paper != page.background;
    if (!inked && !papered) return false;
    out += "<span";
    if (page.half_blocks && inked) out += tile.glyph == upper_half ? " class=t" : " class=b";
    out += " style=\"";
    if (inked) fmt::format_to(std::back_inserter(out), "color:#{:06x};", tile.ink);
    if (papered) fmt::format_to(std::back_inserter(out), "background-color:#{:06x};", tile.paper);
    out.back() = '"';
    out += '>';
    return true;
}

}  // namespace

void append_escaped(std::string& out, char32_t glyph) {
    switch (glyph) {
        case U'&': out += "&amp;"; break;
        case U'<': out += "&lt;"; break;
        case U'>': out += "&gt;"; break;
        case U'"': out += "&quot;"; break;
        default: append_utf8(out, glyph);
    }
}

void encode_html(const Page& page, std::string& out) {
    out.clear();
    append_head(page, out);
    for (int y = 0; y < page.size.height; ++y) {
        const Tile* const end = page.row(y + 1);
        for (const Tile* tile = page.row(y); tile != end;) {
            const Tile first = *tile;
            const auto joins = [&](Tile next) {
                return page.half_blocks
                           ? next == first
                           : next.paper == first.paper && (next.ink == first.ink || next.glyph == U' ');
            };
            const bool opened = open_run(page, first, out);
            for (; tile != end && joins(*tile); ++tile) append_glyph(page, tile->glyph, out);
            if (opened) out += "</span>";
        }
        out += '\n';
    }
    out += "</pre>\n</body>\n</html>\n";
}

}  // namespace gobo::text
