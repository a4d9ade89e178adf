#include "explorer.hpp"

#include "choosing.hpp"
#include "test_cards.hpp"

namespace gobo::studio {

Explorer::Explorer(Mailbox& mail, HostMaker make_host)
    : settings_(choose_effect({"dither"})), proofs_(mail, std::move(make_host)) {
    select(0);
    end_step();
}

void Explorer::restore(const std::vector<std::string>& kernels,
                       const std::vector<Chain::Assignment>& params) {
    if (!kernels.empty()) kernels_ = kernels;
    kernels_.resize(std::min(kernels_.size(), most_kernels));
    select(0);
    settings_ = choose_effect({"dither", params});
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

void Explorer::set(const std::string& parameter, const std::string& text) {
    assign(settings_, parameter, text);
}

const std::vector<std::string>& Explorer::shared_parameters() {
    static const std::vector<std::string> names{"palette", "levels", "scale", "serpentine"};
    return names;
}

std::vector<Chain::Assignment> Explorer::choice() const {
    std::vector<Chain::Assignment> params{{"kernel", kernels_[selected_]}};
    for (const std::string& name : shared_parameters())
        params.emplace_back(name,
                            settings_.text_of(settings_.type->params[find_param(*settings_.type, name)]));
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

const Proofs::Proof& Explorer::proof(std::size_t index, Size room, const Frame& source,
                                     std::int64_t source_number) {
    ChosenEffect effect = settings_;
    effect.request.params.emplace_back("kernel", kernels_.at(index));
    const std::int64_t number = picture == Picture::source ? source_number : -1 - static_cast<int>(picture);
    const Proofs::Proof& proof =
        proofs_.get(std::to_string(index), {{effect}, number, room}, [kind = picture, room, source] {
            if (kind == Picture::source && source.storage) return source;
            if (kind == Picture::hues) return hues_card(room);
            return kind == Picture::greys ? greys_card(room) : ramp_card(room);
        });
    if (index == selected_) works_ = proof.fault.empty();
    if (index == selected_ && proof.frame && proof.frame->indexed) {
        colors_.clear();
        for (const Rgba color : proof.frame->indexed->palette) colors_.push_back({color.r, color.g, color.b});
    }
    return proof;
}

}  // namespace gobo::studio
