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
    if (!kernels.empty()) now_.kernels = kernels;
    now_.kernels.resize(std::min(now_.kernels.size(), most_kernels));
    select(0);
    now_.settings = edited(now_.settings, edits_from_json(settings(), Json::parse(params)));
    steps_.clear();
    end_step();
}

void Explorer::select(std::size_t index) {
    now_.selected = std::min(index, now_.kernels.size() - 1);
    try {
        now_.grid = KernelGrid::of(now_.kernels[now_.selected]);
    } catch (const Error&) {
        now_.grid.reset();
    }
}

void Explorer::add() {
    if (now_.kernels.size() == most_kernels) return;
    now_.kernels.push_back(now_.kernels[now_.selected]);
    now_.selected = now_.kernels.size() - 1;
}

void Explorer::remove(std::size_t index) {
    if (now_.kernels.size() == 1) return;
    now_.kernels.erase(now_.kernels.begin() + static_cast<std::ptrdiff_t>(index));
    select(index < now_.selected ? now_.selected - 1 : now_.selected);
}

void Explorer::start_from(const std::string& kernel) {
    now_.grid = KernelGrid::of(kernel);
    now_.kernels[now_.selected] = kernel;
}

void Explorer::edit(const KernelGrid& grid) {
    // A named kernel keeps its name until a weight changes.
    if (!now_.grid || now_.grid->text() != grid.text()) now_.kernels[now_.selected] = grid.text();
    now_.grid = grid;
}

std::string Explorer::params() const {
    return json_text(chain_to_json(now_.settings)[0]["params"]);
}

void Explorer::set(const std::string& parameter, const Value& value) {
    apply_edit(now_.settings, edit::Set{settings().id, find_param(*settings().type, parameter), value});
    now_.settings = normalized(now_.settings);
}

const std::vector<std::string>& Explorer::shared_parameters() {
    static const std::vector<std::string> names{"palette", "levels", "scale", "serpentine"};
    return names;
}

std::vector<std::pair<std::string, Value>> Explorer::choice() const {
    std::vector<std::pair<std::string, Value>> params{{"kernel", now_.kernels[now_.selected]}};
    for (const std::string& name : shared_parameters()) params.emplace_back(name, settings().value(name));
    return params;
}

void Explorer::end_step() {
    constexpr std::size_t most_remembered = 200;
    if (!steps_.empty()) {
        if (steps_[at_].kernels == now_.kernels && steps_[at_].settings == now_.settings) return;
        steps_.resize(at_ + 1);
        if (steps_.size() > most_remembered) steps_.erase(steps_.begin());
    }
    at_ = steps_.size();
    steps_.push_back(now_);
}

void Explorer::undo() {
    end_step();
    if (at_ > 0) now_ = steps_[--at_];
}

void Explorer::redo() {
    end_step();
    if (at_ + 1 < steps_.size()) now_ = steps_[++at_];
}

const PreviewCache::Preview& Explorer::preview(std::size_t index, Size room, const Frame& source,
                                               std::int64_t source_number) {
    EffectSpec effect = settings();
    effect.values[find_param(*effect.type, "kernel")] = now_.kernels.at(index);
    const std::int64_t number = picture == Picture::source ? source_number : -1 - static_cast<int>(picture);
    const PreviewCache::Preview& preview =
        previews_.get(std::to_string(index), {{effect}, number, room}, [kind = picture, room, source] {
            if (kind == Picture::source && source.storage) return source;
            if (kind == Picture::hues) return hues_card(room);
            return kind == Picture::greys ? greys_card(room) : ramp_card(room);
        });
    if (index == now_.selected) works_ = preview.fault.empty();
    if (index == now_.selected && preview.frame && preview.frame->indexed) {
        colors_.clear();
        for (const Rgba color : preview.frame->indexed->palette)
            colors_.push_back({color.r, color.g, color.b});
    }
    return preview;
}

}  // namespace gobo::studio
