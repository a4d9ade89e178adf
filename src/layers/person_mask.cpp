#include "person_mask.hpp"

#include "edge_refiner.hpp"
#include "fail.hpp"
#include "person_finder.hpp"

namespace gobo {

struct PersonMask::Vision {
    explicit Vision(std::span<const std::uint8_t> model) : finder(model) {}

    vision::PersonFinder finder;
    vision::EdgeRefiner refine;
};

PersonMask::PersonMask(Host& host) : host_(host) {}
PersonMask::~PersonMask() = default;

void PersonMask::update(const Frame& source) try {
    if (last_.is(source)) return;
    found_.reset();
    if (!vision_) {
        const std::span<const std::uint8_t> model =
            has_failed_ ? std::span<const std::uint8_t>() : host_.person_model();
        if (model.empty()) return;
        vision_ = std::make_unique<Vision>(model);
    }
    if (vision_->finder.find(source)) {
        vision_->refine(vision_->finder.picture(), vision_->finder.probability(), source,
                        mask_.resize(source.format.size));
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
    vision_.reset();
    found_.reset();
    last_ = {};
}

}  // namespace gobo
