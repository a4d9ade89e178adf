#include "person_mask.hpp"

#include "fail.hpp"

namespace gobo {

void PersonMask::update(const Frame& source) try {
    if (last_.is(source)) return;
    found_.reset();
    if (!finder_) {
        const std::span<const std::uint8_t> model =
            has_failed_ ? std::span<const std::uint8_t>() : host_.person_model();
        if (model.empty()) return;
        finder_.emplace(model);
    }
    if (finder_->find(source)) {
        refine_(finder_->picture(), finder_->probability(), source, mask_.resize(source.format.size));
        found_ = mask_.view();
    }
    last_ = FrameIdentity(source);
} catch (const Error& error) {
    has_failed_ = true;
    forget();
    host_.warn(
        fmt::format("{}; effects that are masked by the person cover the whole picture", error.what()));
}

void PersonMask::forget() {
    finder_.reset();
    found_.reset();
    last_ = {};
}

}  // namespace gobo
