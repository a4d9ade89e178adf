#include <fmt/core.h>

#include "media.hpp"
#include "ui.hpp"

namespace gobo::studio {
namespace {

struct Row {
    const char* icon;
    std::string label;
    std::string input;
    std::string problem;
};

/// A row for an input that is no listed device.
Row row_for(const std::string& name) {
    if (is_url(name)) return {icon::link, without_secrets(name), name};
    if (std::filesystem::path(name).is_absolute() && !name.starts_with("/dev/"))
        return {icon::film, std::filesystem::path(name).filename().string(), name};
    return {name.starts_with("screen")                                ? icon::screen
            : name.starts_with("camera") || name.starts_with("/dev/") ? icon::webcam
                                                                      : icon::plug,
            name, name};
}

std::vector<Row> rows_of(const Studio& studio) {
    std::vector<Row> rows{{icon::sun, "Demo scene", "demo"}};
    for (const SourceDevice& device : studio.devices()) {
        const char* picture = device.kind == Endpoint::Kind::camera   ? icon::webcam
                              : device.kind == Endpoint::Kind::screen ? icon::screen
                                                                      : icon::plug;
        rows.push_back({picture, device.label, device.input, device.problem});
    }
    for (const auto& choice :
         {studio.player.playing(), studio.player.opening(), studio.remembered_source()}) {
        if (choice && std::ranges::count(rows, choice->name, &Row::input) == 0)
            rows.insert(rows.begin() + 1, row_for(choice->name));
    }
    return rows;
}

void draw_row(Ui& ui, int id, const Row& row) {
    Studio& studio = ui.studio;
    const auto is = [&](const std::optional<SourceChoice>& choice) {
        return choice && choice->name == row.input;
    };
    const bool playing = is(studio.player.playing());
    const bool remembered = is(studio.remembered_source());
    const char* note = !playing && is(studio.player.opening()) ? "opening" : remembered ? "last used" : "";
    if (list_row(id, row.icon, "", playing))
        ui.act([&] { remembered ? studio.open_remembered_source() : studio.open_source(row.input); });
    tip(row.problem.empty() ? row_for(row.input).icon == icon::film ? row.input : row.label
                            : sentence(row.problem));
    Rect area = item_area();
    cut_left(area, px(32));
    cut_right(area, px(6));
    draw_text(cut_right(area, text_width(note, Face::small)), note, color::accent, Face::small);
    draw_text(area, row.label, playing ? color::accent : row.problem.empty() ? color::text : color::faint);
}

/// Rows for the list of sizes.
void draw_framing(SourceChoice& choice) {
    int rows = 0;
    const auto offer = [&](const std::string& text, bool is_chosen) {
        const bool clicked = list_row(--rows, nullptr, text, is_chosen);
        if (clicked) ImGui::CloseCurrentPopup();
        return clicked;
    };
    Framing& framing = choice.framing;
    for (const auto& [name, size] :
         {std::pair("Upright", Size{720, 1280}), std::pair("Square", Size{720, 720})}) {
        if (!offer(fmt::format("{}, {}", name, size_text(size)), choice.size == size)) continue;
        choice.size = size;
        framing.fit = Framing::Fit::cover;
    }
    ImGui::Separator();
    for (const double zoom : {1.25, 1.5, 2.0}) {
        if (offer(fmt::format("Zoom {:g}x", zoom), framing.zoom == zoom))
            framing.zoom = framing.zoom == zoom ? 1 : zoom;
    }
    if (offer("Follow me", framing.follows)) framing.follows = !framing.follows;
}

void draw_shape(Ui& ui) {
    SourceChoice choice = ui.studio.player.choice();
    const auto label = [](const std::optional<Size>& size) {
        if (!size) return std::string("Own size");
        return size->height == 0 ? fmt::format("{} wide", size->width) : size_text(*size);
    };
    const float mirror = text_width("Mirror") + px(20);
    if (begin_dropdown("size",
                       label(choice.size) + (choice.framing.follows    ? ", follows"
                                             : choice.framing.zoom > 1 ? ", zoomed"
                                                                       : ""),
                       ImGui::GetContentRegionAvail().x - mirror - px(6))) {
        for (const int width : {0, 3840, 1920, 1280, 960, 640, 320}) {
            const std::optional<Size> size = width > 0 ? std::optional(Size{width, 0}) : std::nullopt;
            if (!list_row(width, nullptr, label(size), size == choice.size)) continue;
            choice.size = size;
            choice.framing.fit = Framing::Fit::stretch;
            ImGui::CloseCurrentPopup();
        }
        draw_framing(choice);
        end_popup();
    }
    ImGui::SameLine();
    if (button("mirror", "Mirror", choice.mirror ? Look::selected : Look::plain))
        choice.mirror = !choice.mirror;
    tip("Flip the source left to right, before the effects");
    if (choice != ui.studio.player.choice()) ui.act([&] { ui.studio.player.open(choice); });
}

}  // namespace

void draw_sources(Ui& ui, Rect& area) {
    Studio& studio = ui.studio;
    {
        const Region top("source top", cut_top(area, px(38)), color::panel, {12, 8});
        heading("Source");
        align_right(3 * ImGui::GetFrameHeight());
        if (icon_button(icon::open, "Open a video or a picture (Ctrl+I)")) ask_for_source(ui);
        ImGui::SameLine(0, 0);
        if (icon_button(icon::link, "Open a stream")) {
            ui.dialogs.ask_text("Open a stream", "Its address, such as rtsp://, rtmp:// or https://",
                                [&studio](const std::string& url) { studio.open_source(url); });
        }
        ImGui::SameLine(0, 0);
        if (icon_button(icon::redo, "Look again for cameras and shaders")) studio.rescan();
    }
    const std::vector<Row> rows = rows_of(studio);
    const bool has_camera =
        std::ranges::count(studio.devices(), Endpoint::Kind::camera, &SourceDevice::kind) > 0;
    const float lines = std::min(static_cast<float>(rows.size() + (has_camera ? 0 : 1)),
                                 area.height() > px(700) ? 6.5F : 4.5F);
    {
        const Region list("sources", cut_top(area, std::round(lines * (ImGui::GetFrameHeight() + px(2)))),
                          color::panel, {10, 0}, 0);
        for (int i = 0; i < std::ssize(rows); ++i) draw_row(ui, i, rows[i]);
        if (!has_camera) {
            ImGui::BeginDisabled();
            list_row(-1, icon::webcam, "No camera found", false);
            ImGui::EndDisabled();
        }
    }
    const Region shape("source shape", cut_top(area, px(41)), color::panel, {12, 5});
    draw_shape(ui);
}

}  // namespace gobo::studio
