#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "convert.hpp"
#include "ui.hpp"

namespace gobo::studio {
namespace {

constexpr std::array<float, 13> zooms{0.125F, 0.25F, 0.5F, 0.75F, 1, 2, 3, 4, 6, 8, 12, 16, 32};

window::Area pixels_of(const Rect& area) {
    return {static_cast<int>(area.min.x),
            static_cast<int>(area.min.y),
            {static_cast<int>(area.width()), static_cast<int>(area.height())}};
}

/// SIMD scales a picture down, and turns it to RGB, many times faster than software OpenGL does.
Frame reduced_frame(Preview::Side& side, const Frame& frame, Size size) {
    FrameFormat format = frame.format;
    format.size = size;
    // Planes are scaled several times faster than RGB is.
    format.layout = Layout::yuv444;
    const Frame planes = side.reduce(frame, format);
    format.layout = Layout::rgb;
    format.tags.range = Range::full;
    return reformat(planes, format, side.frames);
}

void draw_side(Compositor& compositor, Preview::Side& side, const Frame& frame, std::int64_t serial,
               const Rect& whole, const Rect& clip) {
    const window::Area device = pixels_of(whole);
    const bool reduced = compositor.is_software() && device.size.width < frame.format.size.width;
    const std::pair wanted(serial, reduced ? device.size : frame.format.size);
    if (side.loaded != wanted || side.whole != device) compositor.invalidate(clip);
    if (std::exchange(side.loaded, wanted) != wanted)
        side.view.load(reduced ? reduced_frame(side, frame, device.size) : frame);
    side.whole = device;

    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.PushClipRect(clip.min, clip.max, true);
    list.AddCallback(
        [](const ImDrawList*, const ImDrawCmd* command) {
            auto& drawn = *static_cast<Preview::Side*>(command->UserCallbackData);
            drawn.view.inspect(pixels_of({{}, ImGui::GetIO().DisplaySize}).size, drawn.whole,
                               pixels_of(Rect(command->ClipRect)));
        },
        &side);
    // ImGui's name for this is a number cast to a pointer.
    list.AddCallback(ImDrawCallback_ResetRenderState, nullptr);  // NOLINT(performance-no-int-to-ptr)
    list.PopClipRect();
}

void draw_badge(ImVec2 corner, float align, const std::string& text, ImU32 ink = color::text) {
    const ImVec2 size(text_width(text, Face::small) + px(16), px(22));
    corner.x -= std::round(align * size.x);
    fill({corner, corner + size}, color::scrim, 11);
    draw_text({corner, corner + size}, text, ink, Face::small, 0.5F);
}

class Viewport {
public:
    Viewport(Ui& ui, const Rect& room)
        : ui_(ui),
          preview_(ui.preview),
          now_(ui.studio.status()),
          room_(room),
          size_(static_cast<float>(now_.output.format.size.width),
                static_cast<float>(now_.output.format.size.height)),
          fit_(std::min(room.width() / size_.x, room.height() / size_.y)) {}

    void draw() {
        const bool split = ui_.studio.window.split;
        if (split) drag_divide();
        ImGui::SetCursorScreenPos(room_.min);
        ImGui::InvisibleButton("stage", room_.size(), ImGuiButtonFlags_MouseButtonMask_);
        if (ImGui::IsItemHovered() && ImGui::GetIO().MouseWheel != 0)
            zoom_at_mouse(ImGui::GetIO().MouseWheel > 0);
        const bool pans =
            ImGui::IsItemActive() && (!preview_.passes_pointer || !ImGui::IsMouseDown(ImGuiMouseButton_Left));
        if (pans) preview_.centre = preview_.centre - ImGui::GetIO().MouseDelta / whole().size();
        keep_in_room();
        pass_pointer(!pans);

        Rect after = seen();
        ui_.act([&] {
            if (split)
                draw_side(ui_.compositor, preview_.before, now_.input, now_.serial, whole(),
                          cut_left(after, divide_x() - after.min.x));
            draw_side(ui_.compositor, preview_.after, now_.output, now_.serial, whole(), after);
        });
        if (split) draw_divide();
    }

private:
    /// On whole pixels, so that a whole zoom is exact.
    Rect whole() const {
        const ImVec2 size =
            greater(floored(size_ * preview_.zoom.value_or(fit_) + ImVec2(0.5F, 0.5F)), {1, 1});
        const ImVec2 corner = floored(room_.center() - size * preview_.centre);
        return {corner, corner + size};
    }

    Rect seen() const {
        Rect part = whole();
        part.clip_to(room_);
        return part;
    }

    float divide_x() const { return std::round(seen().min.x + preview_.divide * seen().width()); }

    void keep_in_room() {
        const ImVec2 margin = lesser(room_.size() / whole().size() / 2, {0.5F, 0.5F});
        preview_.centre = clamped(preview_.centre, margin, ImVec2(1, 1) - margin);
    }

    void zoom_at_mouse(bool in) {
        const ImVec2 held = (ImGui::GetMousePos() - whole().min) / whole().size();
        const float zoom = preview_.zoom.value_or(fit_);
        if (in && zoom < zooms.back()) preview_.zoom = *std::ranges::upper_bound(zooms, zoom);
        if (!in && zoom > zooms.front()) preview_.zoom = *(std::ranges::lower_bound(zooms, zoom) - 1);
        if (!in && preview_.zoom <= fit_) preview_.zoom.reset();
        preview_.centre = held - (ImGui::GetMousePos() - room_.center()) / whole().size();
    }

    void pass_pointer(bool may) {
        const bool pressed = ImGui::IsItemActive();
        const bool over = pressed || (ImGui::IsItemHovered() && seen().contains(ImGui::GetMousePos()));
        const ImVec2 at = clamped((ImGui::GetMousePos() - whole().min) / whole().size(), {0, 0}, {1, 1});
        std::optional<Pointer> pointer;
        if (may && over && preview_.passes_pointer) pointer = {at.x, at.y, pressed};
        // A button that is let go outside the picture is let go all the same.
        if (!pointer && preview_.pointer && preview_.pointer->pressed)
            pointer = {preview_.pointer->x, preview_.pointer->y};
        if (std::exchange(preview_.pointer, pointer) != pointer && pointer) ui_.studio.point(*pointer);
    }

    void drag_divide() {
        ImGui::SetCursorScreenPos({divide_x() - px(10), seen().min.y});
        ImGui::InvisibleButton("divide", {px(20), seen().height()});
        if (ImGui::IsItemHovered() || ImGui::IsItemActive()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
        if (ImGui::IsItemActive())
            preview_.divide = saturated((ImGui::GetMousePos().x - seen().min.x) / seen().width());
    }

    void draw_divide() const {
        const Rect part = seen();
        const float x = divide_x();
        fill({x - px(1), part.min.y, x + px(1), part.max.y}, color::text);
        const Rect grip(ImVec2(x - px(13), std::round(part.center().y) - px(13)),
                        ImVec2(x + px(13), std::round(part.center().y) + px(13)));
        fill(grip, color::text, 13);
        draw_text(grip, icon::mirror, color::stage, Face::small, 0.5F);
        if (x - part.min.x > px(80)) draw_badge({x - px(10), part.min.y + px(10)}, 1, "Before");
        if (part.max.x - x > px(80)) draw_badge({x + px(10), part.min.y + px(10)}, 0, "After");
    }

    Ui& ui_;
    Preview& preview_;
    const SessionStatus& now_;
    const Rect room_;
    const ImVec2 size_;
    const float fit_;
};

void draw_timeline(Player& player, Ticks length) {
    const std::string time = fmt::format("{} / {}", clock_text(player.position()),
                                         clock_text(length + std::chrono::milliseconds(500)));
    const float label =
        text_width(fmt::format("{0} / {0}", std::string(clock_text(length).size(), '0')), Face::small);
    ImGui::InvisibleButton("timeline",
                           {ImGui::GetContentRegionAvail().x - label - px(6), ImGui::GetFrameHeight()});
    Rect track = item_area();
    track.expand({-px(8), (px(4) - track.height()) / 2});
    if (ImGui::IsItemActivated() || (ImGui::IsItemActive() && ImGui::GetIO().MouseDelta.x != 0))
        player.seek(from_seconds(to_seconds(length) *
                                 saturated((ImGui::GetMousePos().x - track.min.x) / track.width())));
    const float x =
        track.min.x + track.width() * static_cast<float>(to_seconds(player.position()) / to_seconds(length));
    fill(track, color::hover, 2);
    fill({track.min, {x, track.max.y}}, color::accent, 2);
    ImGui::GetWindowDrawList()->AddCircleFilled({x, track.center().y}, px(ImGui::IsItemHovered() ? 7 : 6),
                                                color::accent, 24);
    ImGui::SameLine();
    ImGui::Dummy({label, ImGui::GetFrameHeight()});
    draw_text(item_area(), time, color::dim, Face::small, 1);
}

void draw_transport(Ui& ui, const Rect& area) {
    const Region bar("transport", area, color::clear, {12, 6});
    Player& player = ui.studio.player;
    if (icon_button(player.is_paused() ? icon::play : icon::pause,
                    player.is_paused() ? "Play (Space)" : "Pause (Space)",
                    player.is_paused() ? Look::selected : Look::plain))
        player.pause(!player.is_paused());
    ImGui::SameLine();
    if (const std::optional<Ticks> length = player.length()) return draw_timeline(player, *length);
    const char* state = ui.studio.status().still     ? "A still picture"
                        : player.is_paused()         ? "Frozen; the source is closed"
                        : ui.studio.status().waiting ? "Waiting for the source to come back"
                                                     : "Live";
    if (player.playing()) draw_text(free_area(), std::string("  ") + state, color::dim, Face::small);
}

}  // namespace

void draw_preview_tools(Ui& ui) {
    Preview& preview = ui.preview;
    const float zoom_width = px(78);
    align_right(zoom_width + 2 * (ImGui::GetFrameHeight() + px(6)));
    if (icon_button(
            icon::pointer,
            preview.passes_pointer
                ? "Effects follow the pointer. Switch this off to put them back where their controls say"
                : "Let effects follow the pointer",
            preview.passes_pointer ? Look::selected : Look::quiet)) {
        preview.passes_pointer = !preview.passes_pointer;
        if (!preview.passes_pointer) ui.studio.forget_pointer();
    }
    ImGui::SameLine();
    bool& split = ui.studio.window.split;
    if (icon_button(icon::split, "Before and after (B)", split ? Look::selected : Look::quiet))
        split = !split;
    ImGui::SameLine();
    const auto label = [](std::optional<float> zoom) {
        return zoom ? fmt::format("{:g}%", 100 * *zoom) : "Fit";
    };
    if (!begin_dropdown("zoom", label(preview.zoom), zoom_width)) return;
    for (const int percent : {0, 50, 100, 200, 400, 800, 1600}) {
        const std::optional<float> zoom =
            percent > 0 ? std::optional(static_cast<float>(percent) / 100) : std::nullopt;
        if (!list_row(percent, nullptr, label(zoom), zoom == preview.zoom)) continue;
        preview.zoom = zoom;
        ImGui::CloseCurrentPopup();
    }
    end_popup();
}

void draw_preview(Ui& ui, const Rect& area) {
    Rect room = area;
    draw_transport(ui, cut_bottom(room, px(36)));
    const Region stage("stage", room, color::clear, {12, 0});
    room = free_area();
    const SessionStatus& now = ui.studio.status();
    if (now.serial == 0) return draw_text(room, "Starting…", color::faint, Face::text, 0.5F);
    Viewport(ui, room).draw();
    if (!now.fault.empty()) {
        ImGui::SetCursorScreenPos(room.min);
        fill({room.min, {room.max.x, room.min.y + px(64)}}, color::scrim);
        ImGui::SetCursorScreenPos(room.min + ImVec2(px(10), px(8)));
        paragraph("An effect is failing, so the picture is held: " + now.fault, color::bad, Face::text);
    }
}

}  // namespace gobo::studio
