#include "chain_editor.hpp"

#include <algorithm>

#include "choosing.hpp"
#include "fail.hpp"

namespace gobo::studio {
namespace {

constexpr std::size_t most_steps = 200;

void retype_one(ChosenEffect& effect, const std::shared_ptr<const EffectType>& shader) {
    effect.type = shader;
    for (const auto& [parameter, text] : std::exchange(effect.request.params, {})) {
        try {
            assign(effect, parameter, text);
        } catch (const UsageError&) {
            continue;
        }
    }
}

}  // namespace

ChainEditor::ChainEditor(Lineup fallback, Submit submit)
    : submit_(std::move(submit)),
      history_{{std::make_shared<const Lineup>(std::move(fallback))}},
      accepted_(history_) {}

const ChosenEffect* ChainEditor::find(int id) const {
    const auto found = std::ranges::find(lineup(), id, &ChosenEffect::id);
    return found != lineup().end() ? &*found : nullptr;
}

void ChainEditor::start_with(Lineup lineup) {
    history_ = {{std::make_shared<const Lineup>(std::move(lineup))}};
    submit();
}

void ChainEditor::replace(Lineup lineup) {
    if (lineup == this->lineup()) return;
    if (lineup.size() > Chain::max_effects) fail("a chain holds {} effects at most", Chain::max_effects);
    dragged_.reset();
    auto& [steps, at] = history_;
    steps.resize(at + 1);
    if (steps.size() > most_steps) steps.erase(steps.begin());
    at = steps.size();
    steps.push_back(std::make_shared<const Lineup>(std::move(lineup)));
    submit();
}

void ChainEditor::edit(int id, const std::function<void(Lineup&, Lineup::iterator)>& change) {
    Lineup next = lineup();
    const auto effect = std::ranges::find(next, id, &ChosenEffect::id);
    // A file dialog may answer after its effect has gone.
    if (effect == next.end()) fail("that effect is no longer in the chain");
    change(next, effect);
    replace(std::move(next));
}

void ChainEditor::add(ChosenEffect effect) {
    Lineup next = lineup();
    next.push_back(std::move(effect));
    replace(std::move(next));
}

void ChainEditor::remove(int id) {
    edit(id, [](Lineup& next, Lineup::iterator effect) { next.erase(effect); });
}

void ChainEditor::move(int id, std::size_t index) {
    edit(id, [&](Lineup& next, Lineup::iterator effect) {
        ChosenEffect moved = std::move(*effect);
        next.erase(effect);
        next.insert(next.begin() + static_cast<std::ptrdiff_t>(std::min(index, next.size())),
                    std::move(moved));
    });
}

void ChainEditor::enable(int id, bool enabled) {
    edit(id, [&](Lineup& /*next*/, Lineup::iterator effect) { effect->request.enabled = enabled; });
}

void ChainEditor::reset(int id) {
    edit(id, [](Lineup& /*next*/, Lineup::iterator effect) { effect->request.params.clear(); });
}

void ChainEditor::set(int id, const std::string& parameter, const std::string& text, bool dragging) {
    const std::pair gesture(id, parameter);
    const bool goes_on = dragging && dragged_ == gesture;
    const std::int64_t before = revision_;
    edit(id, [&](Lineup& next, Lineup::iterator effect) {
        assign(*effect, parameter, text);
        if (!goes_on || next == lineup()) return;
        history_.steps[history_.at] = std::make_shared<const Lineup>(next);
        submit();
    });
    if (dragging && revision_ != before) dragged_ = gesture;
}

void ChainEditor::retype(const std::shared_ptr<const EffectType>& shader) {
    for (std::shared_ptr<const Lineup>& step : history_.steps) {
        Lineup next = *step;
        for (ChosenEffect& effect : next) {
            if (effect.type->source && effect.type->source->path == shader->source->path)
                retype_one(effect, shader);
        }
        step = std::make_shared<const Lineup>(std::move(next));
    }
    submit();
}

void ChainEditor::undo() {
    if (!can_undo()) return;
    dragged_.reset();
    --history_.at;
    submit();
}

void ChainEditor::redo() {
    if (!can_redo()) return;
    dragged_.reset();
    ++history_.at;
    submit();
}

void ChainEditor::submit() {
    pending_[++revision_] = history_;
    submit_(lineup(), revision_);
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
    dragged_.reset();
    retreat_ = revision_ + 1;
    submit();
}

}  // namespace gobo::studio
