#include <imgui.h>
#include <imgui_stdlib.h>

#include "file_kinds.hpp"
#include "ui.hpp"

namespace gobo::studio {
namespace {

/// Thumbnails are rendered at one size, so that resizing the window makes none again.
constexpr Size thumbnail_size{256, 256};

void draw_picture(Ui& ui, const ImRect& area, const PreviewCache::Preview& preview) {
    // It fills the area, and loses what does not fit.
    const ImVec2 size(static_cast<float>(preview.frame->format.size.width),
                      static_cast<float>(preview.frame->format.size.height));
    const ImVec2 seen = area.GetSize() / size;
    const ImVec2 half = seen / (2 * std::max(seen.x, seen.y));
    ImGui::GetWindowDrawList()->AddImageRounded(ui.textures.of(preview), area.Min, area.Max,
                                                ImVec2(0.5F, 0.5F) - half, ImVec2(0.5F, 0.5F) + half,
                                                IM_COL32_WHITE, px(6));
}

/// Says whether it was clicked.
bool draw_tile(Ui& ui, const CatalogEntry& entry, float width) {
    const float height = std::round(width * 9 / 16);
    ImGui::PushID(&entry);
    const bool clicked = ImGui::InvisibleButton("tile", {width, height + px(21)});
    ImGui::PopID();
    if (!ImGui::IsItemVisible()) return false;
    const bool hovered = ImGui::IsItemHovered();
    ImRect label = item_area();
    const ImRect picture = cut_top(label, height);
    const PreviewCache::Preview& preview = ui.studio.thumbnail(entry, thumbnail_size);
    fill(picture, color::stage, 6);
    if (preview.frame) draw_picture(ui, picture, preview);
    if (!entry.type || !preview.fault.empty())
        draw_text(picture, icon::warning, color::warning, Face::text, 0.5F);
    if (hovered) {
        outline(picture, color::accent, 6, 2);
        const ImRect badge(picture.Max - ImVec2(px(24), px(24)), picture.Max - ImVec2(px(4), px(4)));
        fill(badge, color::accent, 10);
        draw_text(badge, icon::plus, color::on_accent, Face::small, 0.5F);
    }
    cut_left(label, px(2));
    draw_text(label, entry.label, hovered ? color::text : color::dim, Face::small);
    tip(!preview.fault.empty() ? preview.fault
        : entry.about.empty()  ? "Click to add it."
                               : entry.about,
        entry.label);
    return clicked;
}

}  // namespace

void draw_browser(Ui& ui, const ImRect& area) {
    Studio& studio = ui.studio;
    ImRect rest = area;
    bool entered = false;
    {
        const Region top("browser top", cut_top(rest, px(72)), color::panel, {12, 8});
        heading("Effects");
        align_right(ImGui::GetFrameHeight());
        if (icon_button(icon::open, "Add an ISF or Shadertoy file")) {
            ui.dialogs.choose_file({.title = "Add a shader", .extensions = extensions_of(FileKind::shader)},
                                   [&studio](const std::string& path) { studio.open(path); });
        }
        if (std::exchange(ui.wants_search, false)) ImGui::SetKeyboardFocusHere();
        ImGui::SetNextItemWidth(-FLT_MIN);
        shown(ui.query);
        entered = ImGui::InputTextWithHint(
            "##search", (std::string(icon::search) + "  Search").c_str(), &ui.query,
            ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    }
    // The thumbnails cost nothing until someone comes to look at them.
    const bool browsing = rest.Contains(ImGui::GetMousePos());
    if (!std::exchange(ui.was_browsing, browsing) && browsing) studio.take_sample();

    const Region list("browser", rest, color::panel, {0, 0}, 0);
    ImGui::Indent(px(12));
    const std::vector<const CatalogEntry*> found = studio.catalog.search(ui.query);
    const CatalogEntry* chosen = entered && !ui.query.empty() && !found.empty() ? found.front() : nullptr;
    const float width = std::floor((rest.GetWidth() - px(24 + 8)) / 2);
    for (std::size_t i = 0; i < found.size(); ++i) {
        if (i % 2 == 1) ImGui::SameLine(0, px(8));
        if (draw_tile(ui, *found[i], width)) chosen = found[i];
    }
    if (found.empty()) paragraph("No effect has those words.", color::dim);
    if (chosen == nullptr) return;
    ui.act([&] { studio.add_effect(*chosen); });
    if (entered) ui.query.clear();
}

}  // namespace gobo::studio
