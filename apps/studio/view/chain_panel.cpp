#include <fmt/core.h>

#include "modulator_editor.hpp"

namespace gobo::studio {
namespace {

constexpr const char* dragged_effect = "effect";

/// While one is being dragged, all are, so that every place is within reach.
bool is_folded(const Ui& ui, const EffectSpec& effect) {
    return ui.folded.contains(effect.id) || ImGui::GetDragDropPayload() != nullptr;
}

void draw_menu(Ui& ui, const EffectSpec& effect, std::size_t index) {
    ImGui::SetNextWindowSize({px(190), 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(5), px(5)});
    const bool open = ImGui::BeginPopup("menu");
    ImGui::PopStyleVar();
    if (!open) return;
    ChainEditor& chain = ui.studio.chain;
    int rows = 0;
    const auto offer = [&](const char* text, bool possible, const auto& action) {
        ImGui::BeginDisabled(!possible);
        if (list_row(rows++, nullptr, text, false)) {
            ui.act(action);
            ImGui::CloseCurrentPopup();
        }
        ImGui::EndDisabled();
    };
    offer("Move up", index > 0, [&] { chain.apply(edit::Move{effect.id, index - 1}); });
    offer("Move down", index + 1 < chain.spec().size(),
          [&] { chain.apply(edit::Move{effect.id, index + 1}); });
    const bool is_pinned = std::get<bool>(effect.value("layer.pinned"));
    offer(is_pinned ? "Unpin" : "Pin, to outlast looks", true,
          [&] { chain.apply(parse_edit(effect, "layer.pinned", is_pinned ? "off" : "on")); });
    offer("Reset every control",
          std::ranges::count(effect.values, std::optional<Value>()) < std::ssize(effect.values),
          [&] { chain.apply(edit::Reset{effect.id}); });
    end_popup();
}

void draw_header(Ui& ui, const EffectSpec& effect, std::size_t index, float whole) {
    ChainEditor& chain = ui.studio.chain;
    const float side = ImGui::GetFrameHeight();
    const bool folded = is_folded(ui, effect);
    const float width = whole - toggle_width() - 2 * side - px(4);
    if (ImGui::InvisibleButton("title", {width, side}) && ui.folded.erase(effect.id) == 0)
        ui.folded.insert(effect.id);
    Rect area = item_area();
    tip(effect.type->description + " Drag to reorder.", effect.name);
    if (ImGui::BeginDragDropSource()) {
        ImGui::SetDragDropPayload(dragged_effect, &effect.id, sizeof effect.id);
        ImGui::TextUnformatted(shown(effect.type->name).c_str());
        ImGui::EndDragDropSource();
    }
    draw_text(cut_left(area, px(18)), folded ? icon::right : icon::down, color::dim, Face::small);
    if (std::get<bool>(effect.value("layer.pinned")))
        draw_text(cut_right(area, text_width("pinned", Face::small) + px(4)), "pinned", color::accent,
                  Face::small);
    draw_text(area, effect.type->name, effect.enabled ? color::text : color::faint, Face::bold);

    ImGui::SameLine(0, 0);
    if (icon_button(icon::more, "Move, pin or reset")) ImGui::OpenPopup("menu");
    draw_menu(ui, effect, index);
    ImGui::SameLine(0, 0);
    if (icon_button(icon::close, "Remove")) ui.act([&] { chain.apply(edit::Remove{effect.id}); });
    ImGui::SameLine(0, px(4));
    if (toggle("enabled", effect.enabled))
        ui.act([&] { chain.apply(edit::Enable{effect.id, !effect.enabled}); });
    tip(effect.enabled ? "Bypass" : "Bypassed");
}

void draw_param(Ui& ui, const EffectSpec& effect, std::size_t index, float width) {
    const Setter set = [&chain = ui.studio.chain, id = effect.id, index](const Value& value, bool dragging) {
        chain.apply(edit::Set{id, index, value},
                    dragging ? ChainEditor::Gesture::drag : ChainEditor::Gesture::single);
    };
    draw_control(ui, effect.param(index), effect.setting(index), set, width);
    draw_modulator_editor(ui, effect, index, set, width);
}

/// One click for the usual masks. The rest of the layer's controls unfold below.
void draw_layer(Ui& ui, const EffectSpec& effect, float width) {
    using enum MaskChoice::Kind;
    const MaskChoice::Kind mask = effect.mask().kind;
    const float side = ImGui::GetFrameHeight();
    const float left = ImGui::GetCursorPosX();
    ImGui::PushID("layer");
    ImGui::Dummy({text_width("Apply to") + px(4), side});
    draw_text(item_area(), "Apply to", color::dim);
    const float spare = width - item_area().width() - side - 4 * px(2) - text_width("AllMeBackground");
    for (const auto& [label, name, kind] :
         {std::tuple("All", "none", none), std::tuple("Me", "person", person),
          std::tuple("Background", "background", background)}) {
        ImGui::SameLine(0, px(2));
        if (button(name, label, mask == kind ? Look::selected : Look::plain,
                   std::floor(text_width(label) + spare / 3))) {
            const std::array<ChainEdit, 2> edits{parse_edit(effect, "layer.mask", name),
                                                 parse_edit(effect, "layer.mask_invert", "off")};
            ui.act([&] { ui.studio.chain.apply(edits); });
        }
    }
    ImGui::SameLine(0, 0);
    ImGui::SetCursorPosX(left + width - side);
    const bool shows_rest = ImGui::GetStateStorage()->GetBool(ImGui::GetID("open"));
    if (icon_button(shows_rest ? icon::down : icon::right, "Mix, blend, other masks and pinning"))
        ImGui::GetStateStorage()->SetBool(ImGui::GetID("open"), !shows_rest);
    for (std::size_t i = 0; i < layer_params().size(); ++i) {
        const std::size_t index = effect.type->params.size() + i;
        const bool is_in_buttons = layer_params()[i].name == "mask" && (mask == person || mask == background);
        if ((shows_rest || (effect.values[index] && !is_in_buttons)) &&
            applies_to_mask(layer_params()[i].name, mask))
            draw_param(ui, effect, index, width);
    }
    ImGui::PopID();
}

void draw_controls(Ui& ui, const EffectSpec& effect, float width) {
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(6), px(4)});
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, effect.enabled ? 1 : 0.5F);
    draw_layer(ui, effect, width);
    for (std::size_t i = 0; i < effect.type->params.size(); ++i) draw_param(ui, effect, i, width);
    ImGui::PopStyleVar(2);
}

void draw_card(Ui& ui, const EffectSpec& effect, std::size_t index) {
    ImGui::PushID(effect.id);
    // Its background is drawn last, when its height is known, and put behind.
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.ChannelsSplit(2);
    list.ChannelsSetCurrent(1);
    Rect card = free_area();
    const float margin = px(8);
    const float width = card.width() - 2 * margin - px(2);
    ImGui::SetCursorScreenPos(card.min + ImVec2(margin + px(2), px(6)));
    ImGui::BeginGroup();
    draw_header(ui, effect, index, width);
    if (!is_folded(ui, effect)) {
        draw_controls(ui, effect, width);
        ImGui::Dummy({});
    }
    ImGui::EndGroup();
    card.max.y = ImGui::GetItemRectMax().y + px(6);
    list.ChannelsSetCurrent(0);
    fill(card, color::card, 8);
    list.ChannelsMerge();

    ImGui::SetCursorScreenPos(card.min);
    ImGui::Dummy(card.size());
    if (ImGui::BeginDragDropTarget()) {
        if (const ImGuiPayload* payload = ImGui::AcceptDragDropPayload(dragged_effect))
            ui.act(
                [&] { ui.studio.chain.apply(edit::Move{*static_cast<const int*>(payload->Data), index}); });
        ImGui::EndDragDropTarget();
    }
    ImGui::PopID();
}

/// An effect that has joined others is the one to be tuned next.
void make_room_for_newcomer(Ui& ui, const ChainSpec& effects) {
    const auto is_new = [&](const EffectSpec& effect) { return !ui.seen.contains(effect.id); };
    if (std::ranges::count_if(effects, is_new) == 1 && effects.size() > 1) {
        for (const EffectSpec& effect : effects) {
            if (!is_new(effect)) ui.folded.insert(effect.id);
        }
        ImGui::SetScrollY(0);
    }
    for (const EffectSpec& effect : effects) ui.seen.insert(effect.id);
}

}  // namespace

void draw_chain(Ui& ui, const Rect& area) {
    ChainEditor& chain = ui.studio.chain;
    Rect rest = area;
    {
        const Region top("chain top", cut_top(rest, px(40)), color::panel, {12, 8});
        heading("Chain");
        align_right(2 * ImGui::GetFrameHeight());
        ImGui::BeginDisabled(!chain.can_undo());
        if (icon_button(icon::undo, "Undo (Ctrl+Z)")) chain.undo();
        ImGui::EndDisabled();
        ImGui::SameLine(0, 0);
        ImGui::BeginDisabled(!chain.can_redo());
        if (icon_button(icon::redo, "Redo (Ctrl+Shift+Z)")) chain.redo();
        ImGui::EndDisabled();
    }
    const Region cards("chain", rest, color::panel, {10, 0}, 0);
    // A copy, since any control may change the chain.
    const ChainSpec effects = chain.spec();
    make_room_for_newcomer(ui, effects);
    for (std::size_t i = 0; i < effects.size(); ++i) draw_card(ui, effects[i], i);
    if (effects.empty())
        paragraph(
            "No effects, so the picture passes unchanged. Click one on the left, or drop a shader here.",
            color::dim, Face::text);
    ImGui::Dummy({});
    if (!ImGui::IsAnyMouseDown()) chain.end_drag();
}

}  // namespace gobo::studio
