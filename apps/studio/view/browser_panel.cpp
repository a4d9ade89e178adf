#include <imgui.h>
#include <imgui_stdlib.h>

#include "file_kinds.hpp"
#include "ui.hpp"

namespace gobo::studio {
namespace {

/// Thumbnails are rendered at one size, so that resizing the window makes none again.
constexpr Size thumbnail_size{256, 256};

void draw_picture(Ui& ui, const Rect& area, const PreviewCache::Preview& preview) {
    // It fills the area, and loses what does not fit.
    const ImVec2 size(static_cast<float>(preview.frame->format.size.width),
                      static_cast<float>(preview.frame->format.size.height));
    const ImVec2 seen = area.size() / size;
    const ImVec2 half = seen / (2 * std::max(seen.x, seen.y));
    ImGui::GetWindowDrawList()->AddImageRounded(ui.textures.of(preview), area.min, area.max,
                                                ImVec2(0.5F, 0.5F) - half, ImVec2(0.5F, 0.5F) + half,
                                                IM_COL32_WHITE, px(6));
}

/// What was clicked: a tile, to try it, or its plus, to add it.
struct Click {
    const CatalogEntry* entry = nullptr;
    bool adds = false;
};

Click draw_tile(Ui& ui, const CatalogEntry& entry, float width) {
    const float height = std::round(width * 9 / 16);
    ImGui::PushID(&entry);
    const bool clicked = ImGui::InvisibleButton("tile", {width, height + px(21)});
    ImGui::PopID();
    if (!ImGui::IsItemVisible()) return {};
    const bool hovered = ImGui::IsItemHovered();
    Rect label = item_area();
    const Rect picture = cut_top(label, height);
    const Rect plus = cut_right(label, px(24));
    const bool on_plus = hovered && plus.contains(ImGui::GetMousePos());
    const PreviewCache::Preview& preview = ui.studio.thumbnail(entry, thumbnail_size);
    fill(picture, color::stage, 6);
    if (preview.frame) draw_picture(ui, picture, preview);
    if (!entry.is_usable() || !preview.fault.empty())
        draw_text(picture, icon::warning, color::warning, Face::text, 0.5F);
    if (hovered && !on_plus) outline(picture, color::accent, 6, 2);
    if (on_plus) fill(plus, color::accent, 5);
    draw_text(plus, icon::plus,
              on_plus   ? color::on_accent
              : hovered ? color::text
                        : color::dim,
              Face::small, 0.5F);
    cut_left(label, px(2));
    draw_text(label, entry.label, hovered ? color::text : color::dim, Face::small);
    const std::string about =
        entry.about.empty() ? "" : entry.about + (entry.about.ends_with('.') ? " " : ". ");
    tip(!preview.fault.empty() ? preview.fault
        : on_plus              ? "Add it to the chain"
                               : about + "Click to try it alone.",
        entry.label);
    return {clicked ? &entry : nullptr, on_plus || ImGui::GetIO().KeyShift};
}

void draw_tiles(Ui& ui, std::span<const CatalogEntry* const> entries, float width, Click& click) {
    for (std::size_t i = 0; i < entries.size(); ++i) {
        if (i % 2 == 1) ImGui::SameLine(0, px(8));
        if (const Click own = draw_tile(ui, *entries[i], width); own.entry != nullptr) click = own;
    }
}

/// Says whether its tiles are to be shown. A long group begins closed.
bool draw_group_heading(const CatalogGroup& group, float width) {
    constexpr std::size_t long_group = 20;
    const ImGuiID id = ImGui::GetID(group.name.c_str());
    const bool clicked = ImGui::InvisibleButton(group.name.c_str(), {width, px(22)});
    const bool open = ImGui::GetStateStorage()->GetBool(id, group.entries.size() < long_group) != clicked;
    if (clicked) ImGui::GetStateStorage()->SetBool(id, open);
    Rect area = item_area();
    const auto shade = ImGui::IsItemHovered() ? color::text : color::dim;
    draw_text(cut_left(area, px(18)), open ? icon::down : icon::right, shade, Face::small);
    draw_text(cut_right(area, px(30)), std::to_string(group.entries.size()), color::dim, Face::small, 1);
    draw_text(area, group.name, color::text);
    return open;
}

}  // namespace

void draw_browser(Ui& ui, const Rect& area) {
    Studio& studio = ui.studio;
    Rect rest = area;
    bool entered = false;
    {
        const Region top("browser top", cut_top(rest, px(72)), color::panel, {12, 8});
        heading("Effects");
        align_right(ImGui::GetFrameHeight());
        if (icon_button(icon::open, "Add an ISF or Shadertoy file")) {
            ui.dialogs.choose_file({.title = "Add a shader", .extensions = extensions_of(FileKind::shader)},
                                   [&studio](const std::string& path) { studio.open(path); });
        }
        if (std::exchange(ui.wants_search, false)) focus_next_field();
        ImGui::SetNextItemWidth(-FLT_MIN);
        shown(ui.query);
        entered = ImGui::InputTextWithHint(
            "##search", (std::string(icon::search) + "  Search").c_str(), &ui.query,
            ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    }
    // The thumbnails cost nothing until someone comes to look at them.
    const bool browsing = rest.contains(ImGui::GetMousePos());
    if (!std::exchange(ui.was_browsing, browsing) && browsing) studio.take_sample();

    const Region list("browser", rest, color::panel, {0, 0}, 0);
    ImGui::Indent(px(12));
    const float width = std::floor((rest.width() - px(24 + 8)) / 2);
    Click click;
    if (ui.query.empty()) {
        for (const CatalogGroup& group : studio.catalog.groups()) {
            if (draw_group_heading(group, 2 * width + px(8))) draw_tiles(ui, group.entries, width, click);
        }
    } else {
        const std::vector<const CatalogEntry*> found = studio.catalog.search(ui.query);
        if (found.empty()) paragraph("No effect has those words.", color::dim);
        if (entered && !found.empty()) click = {found.front(), true};
        draw_tiles(ui, found, width, click);
    }
    if (click.entry == nullptr) return;
    ui.act([&] { click.adds ? studio.add_effect(*click.entry) : studio.try_look(*click.entry); });
    if (entered) ui.query.clear();
}

}  // namespace gobo::studio
