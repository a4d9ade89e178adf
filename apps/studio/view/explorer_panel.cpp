#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "controls.hpp"
#include "normalize.hpp"

namespace gobo::studio {
namespace {

void draw_preview(Ui& ui, std::size_t index, Rect area) {
    Explorer& explorer = ui.studio.explorer;
    const bool selected = index == explorer.selected();
    const Rect whole = area;
    Rect title = cut_top(area, ImGui::GetFrameHeight());
    ImGui::PushID(static_cast<int>(index));
    fill(whole, color::card, 6);
    ImGui::SetCursorScreenPos(cut_right(title, title.height()).min);
    const bool removed = explorer.kernels().size() > 1 && icon_button(icon::close, "Remove");
    ImGui::SetCursorScreenPos(whole.min);
    if (ImGui::InvisibleButton("proof", whole.size())) explorer.select(index);
    ImGui::PopID();
    cut_left(title, px(8));
    draw_text(title, explorer.kernels()[index], selected ? color::accent : color::text);

    area.expand(-px(3));
    const PreviewCache::Preview& preview =
        ui.studio.explorer_preview(index, {static_cast<int>(area.width()), static_cast<int>(area.height())});
    if (preview.frame) {
        // One pixel to one, or the dots would beat against the screen's.
        const ImVec2 size(static_cast<float>(preview.frame->format.size.width),
                          static_cast<float>(preview.frame->format.size.height));
        const ImVec2 corner = floored(area.center() - size / 2);
        ImGui::PushClipRect(area.min, area.max, true);
        ImGui::GetWindowDrawList()->AddImage(ui.textures.of(preview), corner, corner + size);
        ImGui::PopClipRect();
    } else if (!preview.fault.empty()) {
        ImGui::SetCursorScreenPos(area.min + ImVec2(px(6), px(6)));
        ImGui::PushTextWrapPos(area.max.x - ImGui::GetWindowPos().x - px(6));
        paragraph(sentence(preview.fault), color::bad);
        ImGui::PopTextWrapPos();
    }
    if (selected) outline(whole, color::accent, 6, 1);
    if (removed) explorer.remove(index);
}

void draw_previews(Ui& ui, const Rect& area) {
    const Region panel("previews", area, color::clear, {12, 0});
    const Rect room = free_area();
    const auto count = static_cast<int>(ui.studio.explorer.kernels().size());
    const int columns = count <= 2 ? count : count <= 4 ? 2 : 3;
    const ImVec2 gap(px(8), px(8));
    const ImVec2 pitch = floored((room.size() + gap) / ImVec2(static_cast<float>(columns),
                                                              static_cast<float>(ceil_div(count, columns))));
    for (int i = 0; i < std::ssize(ui.studio.explorer.kernels()); ++i) {
        const auto [row, column] = std::div(i, columns);
        const ImVec2 corner = room.min + pitch * ImVec2(static_cast<float>(column), static_cast<float>(row));
        draw_preview(ui, i, {corner, corner + pitch - gap});
    }
}

/// Drag it, or click and type.
bool drag_weight(const char* id, double& weight, float width) {
    constexpr double most = 10'000;
    constexpr double least = -most;
    ImGui::SetNextItemWidth(width);
    const double before = weight;
    ImGui::DragScalar(id, ImGuiDataType_Double, &weight, 0.1F, &least, &most,
                      weight == std::round(weight) && !ImGui::GetIO().WantTextInput ? "%.0f" : "%g",
                      ImGuiSliderFlags_AlwaysClamp);
    weight += 0.0;
    return weight != before;
}

bool draw_weights(KernelGrid& grid, const Rect& area) {
    const Region table("weights", area, color::clear, {0, 0}, ImGuiWindowFlags_HorizontalScrollbar);
    const float width = std::clamp(
        std::floor(area.width() / static_cast<float>(2 * grid.reach() + 1)) - px(3), px(32), px(52));
    bool changed = false;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(3), px(3)});
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(3), px(6)});
    for (int dy = 0; dy <= grid.depth(); ++dy) {
        for (int dx = -grid.reach(); dx <= grid.reach(); ++dx) {
            if (dx > -grid.reach()) ImGui::SameLine();
            if (!KernelGrid::takes_weight(dx, dy)) {
                ImGui::Dummy({width, ImGui::GetFrameHeight()});
                fill(item_area(), dx == 0 ? color::accent : color::card, 5);
                if (dx == 0) draw_text(item_area(), "X", color::on_accent, Face::bold, 0.5F);
                continue;
            }
            const double weight = grid.at(dx, dy);
            ImGui::PushStyleColor(ImGuiCol_Text, weight == 0 ? color::faint : color::text);
            ImGui::PushStyleColor(ImGuiCol_FrameBg, weight > 0   ? rgb(0xffb454, 60)
                                                    : weight < 0 ? rgb(0x59a7ff, 70)
                                                                 : color::field);
            changed |= drag_weight(fmt::format("##{},{}", dx, dy).c_str(), grid.at(dx, dy), width);
            ImGui::PopStyleColor(2);
        }
    }
    ImGui::PopStyleVar(2);
    return changed;
}

void label(const char* text) {
    ImGui::Dummy({px(58), ImGui::GetFrameHeight()});
    draw_text(item_area(), text, color::dim);
    ImGui::SameLine(0, 0);
}

/// -1, 0 or 1.
int stepper(const char* name, int value) {
    ImGui::PushID(name);
    label(name);
    const int less = icon_button(icon::minus, "", Look::plain) ? 1 : 0;
    ImGui::SameLine(0, 0);
    ImGui::Dummy({px(30), ImGui::GetFrameHeight()});
    draw_text(item_area(), std::to_string(value), color::text, Face::text, 0.5F);
    ImGui::SameLine(0, 0);
    const int more = icon_button(icon::plus, "", Look::plain) ? 1 : 0;
    ImGui::PopID();
    return more - less;
}

bool draw_grid_settings(KernelGrid& grid) {
    const int wider = stepper("Width", 2 * grid.reach() + 1);
    const int deeper = stepper("Height", grid.depth() + 1);
    grid.resize(grid.reach() + wider, grid.depth() + deeper);
    bool changed = wider != 0 || deeper != 0;

    label("Divisor");
    double divisor = grid.divisor.value_or(grid.sum());
    if (drag_weight("##divisor", divisor, 2 * ImGui::GetFrameHeight() + px(30))) {
        grid.divisor = divisor;
        changed = true;
    }
    ImGui::SameLine(0, px(4));
    if (button("by sum", "Sum", grid.divisor ? Look::plain : Look::selected, -1)) {
        grid.divisor = grid.divisor ? std::nullopt : std::optional(divisor);
        changed = true;
    }
    tip("Divide by the sum of the weights, which keeps the picture's tone");
    const std::string share =
        divisor != 0 ? fmt::format(": {:.0f}% passed on", 100 * grid.sum() / divisor) : "";
    paragraph(fmt::format("Sum {:g}{}", grid.sum(), share),
              grid.sum() == divisor && divisor != 0 ? color::good : color::warning, Face::text);
    return changed;
}

void draw_editor(Ui& ui, const Rect& area) {
    Explorer& explorer = ui.studio.explorer;
    const Region editor("editor", area, color::clear, {12, 10});
    Rect table = free_area();
    std::optional<KernelGrid> grid = explorer.grid();
    bool changed = false;
    {
        const Region settings("grid settings", cut_left(table, px(190)), color::clear, {0, 0});
        if (begin_dropdown("start", "Start from a kernel", -1)) {
            int id = 0;
            for (const std::string_view name : halftone::Kernel::names()) {
                if (!list_row(id++, nullptr, std::string(name),
                              name == explorer.kernels()[explorer.selected()]))
                    continue;
                explorer.start_from(std::string(name));
                ImGui::CloseCurrentPopup();
            }
            end_popup();
        }
        changed = grid && draw_grid_settings(*grid);
    }
    cut_left(table, px(16));
    if (!grid) {
        const Region note("no weights", table, color::clear, {0, 4});
        return paragraph(
            "This kernel has no table of weights to edit. Start from one that diffuses its error.",
            color::dim, Face::text);
    }
    if (draw_weights(*grid, table) || changed) explorer.edit(*grid);
}

void draw_palettes(Ui& ui, const std::string& chosen) {
    std::vector<std::string_view> names = halftone::palette_names();
    names.insert(names.begin(), "");
    for (int i = 0; i < std::ssize(names); ++i) {
        const std::string name(names[i]);
        if (list_row(i, nullptr, name.empty() ? "none" : name, name == chosen))
            ui.act([&] { ui.studio.explorer.set("palette", name); });
        Rect row = item_area();
        row.expand(-px(5));
        draw_swatches(cut_right(row, row.width() - px(104)),
                      halftone::named_palette(name).value_or(halftone::Palette{{}, {255, 255, 255}}));
    }
}

}  // namespace

void draw_explorer_tools(Ui& ui) {
    Explorer& explorer = ui.studio.explorer;
    constexpr std::array names{"Ramp", "Flat greys", "Hues", "This frame"};
    const std::string use = "Use in chain";
    align_right(px(110 + 12 + 20) + ImGui::GetFrameHeight() + text_width(use, Face::bold));
    if (begin_dropdown("picture", names.at(static_cast<int>(explorer.picture)), px(110))) {
        for (int i = 0; i < std::ssize(names); ++i) {
            if (!list_row(i, nullptr, names.at(i), i == static_cast<int>(explorer.picture))) continue;
            explorer.picture = static_cast<Explorer::Picture>(i);
            ui.studio.take_sample();
            ImGui::CloseCurrentPopup();
        }
        end_popup();
    }
    ImGui::SameLine();
    ImGui::BeginDisabled(explorer.kernels().size() == Explorer::most_kernels);
    if (icon_button(icon::plus, "Compare one more kernel", Look::plain)) explorer.add();
    ImGui::EndDisabled();
    ImGui::SameLine();
    ImGui::BeginDisabled(!explorer.works());
    if (button("use", use, Look::primary)) {
        ui.act([&] { ui.studio.apply_to("dither", explorer.choice()); });
        ui.exploring = false;
    }
    ImGui::EndDisabled();
    tip("Give the selected kernel and these settings to the chain's dither");
}

void draw_explorer(Ui& ui, const Rect& area) {
    Rect rest = area;
    draw_editor(ui, cut_bottom(rest, px(160)));
    draw_previews(ui, rest);
    if (!ImGui::IsAnyItemActive()) ui.studio.explorer.end_step();
}

void draw_explorer_settings(Ui& ui, const Rect& area) {
    Explorer& explorer = ui.studio.explorer;
    const EffectSpec settings = explorer.settings();
    Rect rest = area;
    {
        const Region top("explorer settings", cut_top(rest, px(188)), color::panel, {12, 8});
        heading("Palette and dots");
        for (const std::string& name : Explorer::shared_parameters()) {
            ParamSpec spec = settings.type->params[find_param(*settings.type, name)];
            // The list below has the names.
            if (spec.type == ParamType::file) spec.choices.clear();
            draw_control(ui, spec, settings.value(name),
                         [&explorer, name](const Value& value, bool) { explorer.set(name, value); });
        }
        ImGui::Dummy({ImGui::GetContentRegionAvail().x, px(20)});
        draw_swatches(item_area(), explorer.colors());
        tip("The colours in use");
    }
    const Region list("palettes", rest, color::panel, {10, 0}, 0);
    draw_palettes(ui, std::get<std::string>(settings.value("palette")));
}

}  // namespace gobo::studio
