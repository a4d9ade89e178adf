#include "fonts.hpp"

#include <imgui_freetype.h>

#include <array>
#include <cmath>
#include <map>
#include <set>

#include "fail.hpp"
#include "native_host.hpp"
#include "text.hpp"

extern "C" {
extern char gobo_font_text[], gobo_font_text_end[];
extern char gobo_font_bold[], gobo_font_bold_end[];
extern char gobo_font_icons[], gobo_font_icons_end[];
}

namespace gobo::studio {
namespace {

/// Pairs of first and last, and then 0.
using Ranges = std::vector<ImWchar>;

struct Atlas {
    float scale = 0;
    std::array<ImFont*, 4> faces{};
    /// Beyond those that are always there.
    std::set<char32_t> wanted;
    std::size_t built_with = 0;
    NativeHost host;
};

Atlas& atlas() {
    static Atlas only;
    return only;
}

struct Borrowed {
    Bytes file;
    Ranges ranges;
};

std::map<std::pair<std::string, int>, Borrowed> borrow(Atlas& from) {
    std::map<std::pair<std::string, int>, Borrowed> fonts;
    for (const char32_t glyph : from.wanted) {
        const std::optional<FontFile> found = from.host.find_font(glyph);
        if (!found) continue;
        Ranges& ranges = fonts[{found->path, found->face}].ranges;
        ranges.insert(ranges.end(), 2, static_cast<ImWchar>(glyph));
    }
    for (auto& [name, borrowed] : fonts) {
        borrowed.file = from.host.asset(name.first);
        borrowed.ranges.push_back(0);
    }
    return fonts;
}

void build(Atlas& into, bool with_borrowed) {
    static constexpr std::array<ImWchar, 9> letters{0x20,   0x17f,  0x370,  0x4ff, 0x2010,
                                                    0x2026, 0x2190, 0x2193, 0};
    static constexpr std::array<ImWchar, 3> icons{0xf000, 0xf24f, 0};
    constexpr std::array<float, 4> heights{16, 14, 16, 21};
    auto borrowed = with_borrowed ? borrow(into) : decltype(borrow(into))();

    ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
    fonts.Clear();
    fonts.FontBuilderIO = ImGuiFreeType::GetBuilderForFreeType();
    fonts.FontBuilderFlags = ImGuiFreeTypeBuilderFlags_LightHinting;
    for (std::size_t i = 0; i < heights.size(); ++i) {
        const float height = std::round(heights.at(i) * into.scale);
        ImFontConfig config;
        const auto add = [&](void* data, std::ptrdiff_t size, float pixels, const ImWchar* ranges) {
            // ImGui copies what it does not own.
            config.FontDataOwnedByAtlas = false;
            into.faces.at(i) =
                fonts.AddFontFromMemoryTTF(data, static_cast<int>(size), pixels, &config, ranges);
            config.MergeMode = true;
        };
        if (static_cast<Face>(i) >= Face::bold) {
            add(gobo_font_bold, gobo_font_bold_end - gobo_font_bold, height, letters.data());
        } else {
            add(gobo_font_text, gobo_font_text_end - gobo_font_text, height, letters.data());
        }
        if (static_cast<Face>(i) == Face::title) continue;
        add(gobo_font_icons, gobo_font_icons_end - gobo_font_icons, std::round(height * 0.8F), icons.data());
        for (auto& [name, other] : borrowed) {
            config.FontNo = name.second;
            add(other.file.data(), std::ssize(other.file), height, other.ranges.data());
        }
    }
    if (!fonts.Build()) fail("the studio's fonts cannot be drawn");
    fonts.ClearInputData();
}

}  // namespace

ImFont* font(Face face) {
    return atlas().faces.at(static_cast<int>(face));
}

bool refresh_fonts(float scale) {
    Atlas& held = atlas();
    if (held.scale == scale && held.built_with == held.wanted.size()) return false;
    held.scale = scale;
    held.built_with = held.wanted.size();
    try {
        build(held, true);
    } catch (const Error&) {
        // One broken font among those installed must not take the window away.
        build(held, false);
    }
    return true;
}

std::string shown(std::string_view text) {
    std::string line = printable(text);
    for (const char32_t glyph : decode_utf8(line).value_or(U"")) {
        if (glyph > 0x7f && glyph <= IM_UNICODE_CODEPOINT_MAX &&
            font(Face::text)->FindGlyphNoFallback(glyph) == nullptr)
            atlas().wanted.insert(glyph);
    }
    return line;
}

}  // namespace gobo::studio
