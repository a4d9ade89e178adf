#include "explorer.hpp"

#include "chain_json.hpp"
#include "normalize.hpp"
#include "test_cards.hpp"

namespace gobo::studio {

Explorer::Explorer(TaskQueue& tasks, HostMaker make_host) : previews_(tasks, std::move(make_host)) {
    select(0);
    end_step();
}

void Explorer::restore(const std::vector<std::string>& kernels, const std::string& params) {
    if (!kernels.empty()) kernels_ = kernels;
    kernels_.resize(std::min(kernels_.size(), most_kernels));
    select(0);
    for (const ChainEdit& change : edits_from_json(settings(), Json::parse(params)))
        apply_edit(settings_, change);
    steps_.clear();
    end_step();
}

void Explorer::select(std::size_t index) {
    selected_ = std::min(index, kernels_.size() - 1);
    try {
        grid_ = KernelGrid::of(kernels_[selected_]);
    } catch (const Error&) {
        grid_.reset();
    }
}

void Explorer::add() {
    if (kernels_.size() == most_kernels) return;
    kernels_.push_back(kernels_[selected_]);
    selected_ = kernels_.size() - 1;
}

void Explorer::remove(std::size_t index) {
    if (kernels_.size() == 1) return;
    kernels_.erase(kernels_.begin() + static_cast<std::ptrdiff_t>(index));
    select(index < selected_ ? selected_ - 1 : selected_);
}

void Explorer::start_from(const std::string& kernel) {
    grid_ = KernelGrid::of(kernel);
    kernels_[selected_] = kernel;
}

void Explorer::edit(const KernelGrid& grid) {
    // A named kernel keeps its name until a weight changes.
    if (!grid_ || grid_->text() != grid.text()) kernels_[selected_] = grid.text();
    grid_ = grid;
}

std::string Explorer::params() const {
    return json_text(chain_to_json(settings_)[0]["params"]);
}

void Explorer::set(const std::string& parameter, const Value& value) {
    apply_edit(settings_, edit::Set{settings().id, find_param(*settings().type, parameter), value});
    settings_ = normalized(settings_);
}

const std::vector<std::string>& Explorer::shared_parameters() {
    static const std::vector<std::string> names{"palette", "levels", "scale", "serpentine"};
    return names;
}

std::vector<std::pair<std::string, Value>> Explorer::choice() const {
    std::vector<std::pair<std::string, Value>> params{{"kernel", kernels_[selected_]}};
    for (const std::string& name : shared_parameters()) params.emplace_back(name, settings().value(name));
    return params;
}

void Explorer::end_step() {
    constexpr std::size_t most_remembered = 200;
    if (!steps_.empty()) {
        if (steps_[at_].kernels == kernels_ && steps_[at_].settings == settings_) return;
        steps_.resize(at_ + 1);
        if (steps_.size() > most_remembered) steps_.erase(steps_.begin());
    }
    at_ = steps_.size();
    steps_.push_back({kernels_, selected_, grid_, settings_});
}

void Explorer::undo() {
    end_step();
    if (at_ > 0) go_to(at_ - 1);
}

void Explorer::redo() {
    end_step();
    if (at_ + 1 < steps_.size()) go_to(at_ + 1);
}

void Explorer::go_to(std::size_t step) {
    at_ = step;
    kernels_ = steps_[at_].kernels;
    selected_ = steps_[at_].selected;
    grid_ = steps_[at_].grid;
    settings_ = steps_[at_].settings;
}

const PreviewCache::Preview& Explorer::preview(std::size_t index, Size room, const Frame& source,
                                               std::int64_t source_number) {
    EffectSpec effect = settings();
    effect.values[find_param(*effect.type, "kernel")] = kernels_.at(index);
    const std::int64_t number = picture == Picture::source ? source_number : -1 - static_cast<int>(picture);
    const PreviewCache::Preview& preview =
        previews_.get(std::to_string(index), {{effect}, number, room}, [kind = picture, room, source] {
            if (kind == Picture::source && source.storage) return source;
            if (kind == Picture::hues) return hues_card(room);
            return kind == Picture::greys ? greys_card(room) : ramp_card(room);
        });
    if (index == selected_) works_ = preview.fault.empty();
    if (index == selected_ && preview.frame && preview.frame->indexed) {
        colors_.clear();
        for (const Rgba color : preview.frame->indexed->palette)
            colors_.push_back({color.r, color.g, color.b});
    }
    return preview;
}

}  // namespace gobo::studio
