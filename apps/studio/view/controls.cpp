#include "controls.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "file_kinds.hpp"
#include "text.hpp"

namespace gobo::studio {
namespace {

class Control {
public:
    Control(Ui& ui, const ParamSpec& spec, const Value& value, const Setter& set, float width)
        : ui_(ui),
          spec_(spec),
          is_moving_(std::holds_alternative<Modulated>(value)),
          value_(is_moving_ ? std::get<Modulated>(value).modulator->value(ui.studio.status().modulation)
                            : value),
          text_(spec.format(value_)),
          set_(set),
          width_(width) {}

    void draw() {
        switch (spec_.type) {
            case ParamType::boolean:
                if (toggle("value", std::get<bool>(value_))) give(!std::get<bool>(value_));
                break;
            case ParamType::event:
                if (button("value", "Trigger", Look::plain, width_)) give(true);
                break;
            case ParamType::integer: return number(std::get<int>(value_));
            case ParamType::real: return number(std::get<double>(value_));
            case ParamType::choice: return choice();
            case ParamType::color: return color_well();
            case ParamType::point: return point();
            case ParamType::text:
            case ParamType::file: return words();
        }
    }

private:
    void give_text(const std::string& text) {
        ui_.studio.notices.attempt([&] { set_(spec_.parse(text), false); }, Notice::Topic::chain);
    }

    void give(const Value& value, bool dragging = false) {
        ui_.studio.notices.attempt([&] { set_(value, dragging); }, Notice::Topic::chain);
    }

    void number(double value) {
        const bool whole = spec_.type == ParamType::integer;
        const double span = spec_.max - spec_.min;
        // A shader may leave its range open.
        const bool open_ended = span > 1e5;
        const bool logarithmic = !open_ended && spec_.min > 0 && spec_.max / spec_.min >= 30;
        const double finest = logarithmic ? spec_.min / 2 : open_ended ? 0.001 : span / 200;
        const int decimals =
            whole ? 0 : static_cast<int>(std::clamp(std::ceil(-std::log10(finest)), 0.0, 7.0));
        const auto quantised = [&](double raw) {
            return std::clamp(parse_number(fmt::format("{:.{}f}", raw, decimals)).value_or(raw), spec_.min,
                              spec_.max);
        };

        const ImGuiID id = ImGui::GetID("##value");
        Rect area = free_area();
        area.max = area.min + ImVec2(width_, ImGui::GetFrameHeight());
        if (typed_number(id, value)) return;
        ImGui::InvisibleButton("slider", area.size());
        if (ImGui::IsItemActivated() &&
            (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) || ImGui::GetIO().KeyCtrl)) {
            *ImGui::GetStateStorage()->GetIntRef(id) = 1;
        } else if (ImGui::IsItemActivated()) {
            drag_began() = value;
        }
        const auto share_of = [&](double of) {
            return logarithmic ? std::log(of / spec_.min) / std::log(spec_.max / spec_.min)
                   : span > 0  ? (of - spec_.min) / span
                               : 0;
        };
        // It moves from where it is, so that taking hold of it on air changes nothing.
        if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(2))) {
            const double moved = ImGui::GetMouseDragDelta(ImGuiMouseButton_Left, 0).x / width_ *
                                 (ImGui::GetIO().KeyShift ? 0.1 : 1);
            const double share = share_of(drag_began()) + moved;
            const double next = quantised(
                open_ended    ? drag_began() + moved * std::max(std::abs(drag_began()), whole ? 20.0 : 2.0)
                : logarithmic ? spec_.min * std::pow(spec_.max / spec_.min, share)
                              : spec_.min + share * span);
            if (next != value) give(whole ? Value(static_cast<int>(next)) : Value(next + 0.0), true);
        }
        const bool hot = ImGui::IsItemHovered() || ImGui::IsItemActive();
        if (hot) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
        fill(area, hot ? color::hover : color::field, 5);
        if (!open_ended) bar(area, share_of(std::clamp(0.0, spec_.min, spec_.max)), share_of(value), hot);
        area.expand({-px(8), 0});
        const std::string figure = fmt::format("{:.6g}", is_moving_ ? quantised(value) : value);
        draw_text(cut_left(area, text_width(figure)), figure, color::text);
        cut_left(area, px(5));
        if (text_width(spec_.unit, Face::small) <= area.width())
            draw_text(area, spec_.unit, color::dim, Face::small);
    }

    static double& drag_began() {
        static double value = 0;
        return value;
    }

    static void bar(const Rect& area, double from, double to, bool hot) {
        const auto x = [&](double share) {
            return std::round(area.min.x + static_cast<float>(share) * area.width());
        };
        ImGui::PushClipRect({x(std::min(from, to)), area.min.y}, {x(std::max(from, to)), area.max.y}, true);
        fill(area, rgb(0xffb454, hot ? 90 : 60), 5);
        ImGui::PopClipRect();
        const float mark = std::clamp(x(to), area.min.x + px(3), area.max.x - px(3));
        fill({mark - px(1), area.max.y - px(4), mark + px(1), area.max.y}, color::accent);
    }

    /// After a double click, a field stands in for the slider. Says whether it does.
    bool typed_number(ImGuiID id, double value) {
        int& frames = *ImGui::GetStateStorage()->GetIntRef(id);
        if (frames == 0) return false;
        if (frames == 1 && ImGui::IsAnyMouseDown()) {
            ImGui::Dummy({width_, ImGui::GetFrameHeight()});
            return true;
        }
        if (frames++ == 1) focus_next_field();
        const auto typed =
            text_field("##value", fmt::format("{}", value), width_, "", ImGuiInputTextFlags_AutoSelectAll);
        if (frames > 3 && !ImGui::IsItemActive()) frames = 0;
        if (typed) give_text(*typed);
        return true;
    }

    void choice() {
        const int chosen = std::get<int>(value_);
        if (!begin_dropdown("value", spec_.choices[chosen], width_)) return;
        for (int i = 0; i < std::ssize(spec_.choices); ++i) {
            if (!list_row(i, nullptr, spec_.choices[i], i == chosen)) continue;
            give(i);
            ImGui::CloseCurrentPopup();
        }
        end_popup();
    }

    void color_well() {
        const auto [r, g, b, a] = std::get<Rgba>(value_);
        ImVec4 mix = ImGui::ColorConvertU32ToFloat4(IM_COL32(r, g, b, a));
        const float well = px(44);
        if (ImGui::ColorButton("well", mix,
                               ImGuiColorEditFlags_AlphaPreview | ImGuiColorEditFlags_NoTooltip |
                                   ImGuiColorEditFlags_NoDragDrop,
                               {well, ImGui::GetFrameHeight()}))
            ImGui::OpenPopup("picker");
        outline(item_area(), color::hover, 5, 1);
        ImGui::SameLine(0, px(4));
        if (const auto typed = text_field("##hex", text_, width_ - well - px(4))) give_text(*typed);
        if (!ImGui::BeginPopup("picker")) return;
        ImGui::SetNextItemWidth(px(230));
        if (ImGui::ColorPicker4("##mix", &mix.x,
                                ImGuiColorEditFlags_AlphaBar | ImGuiColorEditFlags_NoSidePreview |
                                    ImGuiColorEditFlags_NoSmallPreview | ImGuiColorEditFlags_DisplayRGB |
                                    ImGuiColorEditFlags_NoOptions)) {
            const auto byte = [](float share) {
                return static_cast<std::uint8_t>(std::lround(255 * saturated(share)));
            };
            give(Rgba{byte(mix.x), byte(mix.y), byte(mix.z), byte(mix.w)}, true);
        }
        end_popup();
    }

    void point() {
        const Point device = std::get<Point>(value_);
        const float pad = px(80);
        ImGui::InvisibleButton("pad", {pad, px(48)});
        const Rect area = item_area();
        if (ImGui::IsItemActive()) {
            const ImVec2 at = clamped((ImGui::GetMousePos() - area.min) / area.size(), {0, 0}, {1, 1});
            give(Point{std::round(at.x * 100.0) / 100, std::round(at.y * 100.0) / 100}, true);
        }
        fill(area, ImGui::IsItemHovered() ? color::hover : color::field, 5);
        const ImVec2 dot = floored(
            area.min + area.size() * ImVec2(static_cast<float>(device.x), static_cast<float>(device.y)));
        fill({area.min.x, dot.y, area.max.x, dot.y + 1}, color::faint);
        fill({dot.x, area.min.y, dot.x + 1, area.max.y}, color::faint);
        ImGui::GetWindowDrawList()->AddCircleFilled(dot + ImVec2(0.5F, 0.5F), px(4), color::accent);
        ImGui::SameLine(0, px(4));
        if (const auto typed =
                text_field("##place", fmt::format("{:.4g},{:.4g}", device.x, device.y), width_ - pad - px(4)))
            give_text(*typed);
    }

    /// Text, with a list of the names that it knows and, for a file, a way to browse.
    void words() {
        const bool is_file = spec_.type == ParamType::file;
        const float side = ImGui::GetFrameHeight();
        const float field =
            width_ - (side + px(2)) * static_cast<float>((is_file ? 1 : 0) + (spec_.choices.empty() ? 0 : 1));
        if (spec_.names_file(text_)) {
            if (button("file", std::filesystem::path(text_).filename().string(), Look::plain, field))
                browse();
            tip(text_);
        } else if (const auto typed = text_field("##value", text_, field, "default")) {
            give_text(*typed);
        }
        if (is_file) {
            ImGui::SameLine(0, px(2));
            if (icon_button(icon::open, "Choose a file, or drop one on this line", Look::plain)) browse();
        }
        if (spec_.choices.empty()) return;
        ImGui::SameLine(0, px(2));
        if (!begin_dropdown("names", "", side)) return;
        for (int i = 0; i < std::ssize(spec_.choices); ++i) {
            if (list_row(i, nullptr, spec_.choices[i], spec_.choices[i] == text_)) {
                give_text(spec_.choices[i]);
                ImGui::CloseCurrentPopup();
            }
            Rect row = item_area();
            row.expand(-px(5));
            if (const auto colors =
                    spec_.name == "palette" ? halftone::named_palette(spec_.choices[i]) : std::nullopt)
                draw_swatches(cut_right(row, px(112)), *colors);
        }
        end_popup();
    }

    void browse() {
        static const std::map<std::string, FileKind> kinds{
            {"font", FileKind::font}, {"mesh", FileKind::mesh}, {"file", FileKind::lut}};
        FileRequest request{.title = "Choose a file for " + spec_.name};
        if (kinds.contains(spec_.name)) request.extensions = extensions_of(kinds.at(spec_.name));
        if (spec_.names_file(text_)) request.folder = std::filesystem::path(text_).parent_path();
        ui_.dialogs.choose_file(request, [set = set_](const std::string& path) { set(path, false); });
    }

    Ui& ui_;
    const ParamSpec& spec_;
    const bool is_moving_;
    const Value value_;
    const std::string text_;
    const Setter& set_;
    const float width_;
};

std::string help_for(const ParamSpec& spec) {
    std::string help = spec.help.empty() ? "" : spec.help + (spec.help.ends_with('.') ? " " : ". ");
    if (spec.is_number() && spec.max - spec.min <= 1e5)
        help += fmt::format("From {:g} to {:g}{}{}. ", spec.min, spec.max, spec.unit.empty() ? "" : " ",
                            spec.unit);
    return spec.initial.empty() || spec.type == ParamType::event
               ? help
               : fmt::format("{}Default: {}", help, spec.initial);
}

}  // namespace

void draw_control(Ui& ui, const ParamSpec& spec, const Value& value, const Setter& set, float whole) {
    ImGui::PushID(spec.name.c_str());
    ImGui::BeginGroup();
    const float side = ImGui::GetFrameHeight();
    const float right = ImGui::GetCursorPosX() + whole;
    const float label = std::round(std::clamp(whole * 0.34F, px(82), px(110)));
    const bool is_default = value == spec.parse(spec.initial);
    std::string name = spec.label.empty() ? spec.name : spec.label;
    std::ranges::replace(name, '_', ' ');
    ImGui::Dummy({label, side});
    draw_text(item_area(), sentence(name), is_default ? color::dim : color::text);
    tip(help_for(spec), spec.name);

    ImGui::SameLine(0, 0);
    ImGui::BeginGroup();
    Control(ui, spec, value, set, whole - label - side).draw();
    ImGui::EndGroup();
    if (!is_default) {
        ImGui::SameLine(0, 0);
        ImGui::SetCursorPosX(right - side + px(2));
        if (icon_button(icon::undo, "Reset")) ui.act([&] { set(spec.parse(spec.initial), false); });
    }
    ImGui::EndGroup();
    std::vector<std::string>& dropped = ui.input.dropped;
    if (spec.type == ParamType::file && dropped.size() == 1 &&
        ImGui::IsMouseHoveringRect(item_area().min, item_area().max))
        ui.act([&] { set(std::exchange(dropped, {}).front(), false); });
    ImGui::PopID();
}

}  // namespace gobo::studio
