#include "chain_editor.hpp"

#include "fail.hpp"
#include "normalize.hpp"

namespace gobo::studio {

ChainEditor::ChainEditor(ChainSpec fallback, Submit submit)
    : submit_(std::move(submit)),
      history_{{std::make_shared<const ChainSpec>(std::move(fallback))}},
      accepted_(history_) {}

void ChainEditor::start_with(ChainSpec spec, std::vector<ChainSpec> earlier) {
    history_ = {.at = earlier.size()};
    earlier.push_back(std::move(spec));
    for (ChainSpec& step : earlier) {
        clear_events(step);
        history_.steps.push_back(std::make_shared<const ChainSpec>(normalized(std::move(step))));
    }
    submit();
}

void ChainEditor::apply(std::span<const ChainEdit> edits, Gesture gesture) {
    constexpr std::size_t most_steps = 200;
    const ChainSpec next = normalized(edited(spec(), edits));
    ChainSpec kept = next;
    const bool fires = clear_events(kept);
    if (kept == spec() && !fires) return;

    if (kept != spec()) {
        const auto* set = gesture == Gesture::drag ? std::get_if<edit::Set>(&edits.front()) : nullptr;
        const auto dragged = set != nullptr ? std::pair(set->id, set->param) : decltype(dragged_)();
        const bool goes_on = gesture != Gesture::single && gesture == gesture_ && dragged == dragged_;
        gesture_ = gesture;
        dragged_ = dragged;
        auto& [steps, at] = history_;
        steps.resize(goes_on ? at : at + 1);
        if (steps.size() > most_steps) steps.erase(steps.begin());
        at = steps.size();
        steps.push_back(std::make_shared<const ChainSpec>(std::move(kept)));
    }
    offer(next, gesture);
}

void ChainEditor::reload(const edit::Reload& shader) {
    for (std::shared_ptr<const ChainSpec>& step : history_.steps) {
        ChainSpec next = *step;
        if (error_from([&] { apply_edit(next, shader); })) continue;
        step = std::make_shared<const ChainSpec>(normalized(std::move(next)));
    }
    submit();
}

void ChainEditor::undo() {
    if (!can_undo()) return;
    gesture_ = Gesture::single;
    --history_.at;
    submit();
}

void ChainEditor::redo() {
    if (!can_redo()) return;
    gesture_ = Gesture::single;
    ++history_.at;
    submit();
}

void ChainEditor::offer(const ChainSpec& chain, Gesture gesture) {
    pending_[++revision_] = history_;
    submit_(chain, revision_, gesture);
}

void ChainEditor::accept(std::int64_t revision) {
    accepted_ = pending_.at(revision);
    pending_.erase(pending_.begin(), pending_.upper_bound(revision));
}

void ChainEditor::refuse(std::int64_t revision) {
    pending_.erase(pending_.begin(), pending_.upper_bound(revision));
    // A later edit gets an answer of its own, and a retreat that is refused has nowhere to go.
    if (revision != revision_ || revision == retreat_) return;
    history_ = accepted_;
    gesture_ = Gesture::single;
    retreat_ = revision_ + 1;
    submit();
}

}  // namespace gobo::studio
