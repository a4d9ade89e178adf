#include "size_search.hpp"

#include <algorithm>
#include <cmath>

namespace gobo::cli {
namespace {

/// No effect shows a picture in less.
constexpr int least_long_side = 64;
constexpr double least_fps = 12;

// Shares of the limit.
constexpr double aim = 0.96;
constexpr double good_enough = 0.9;

constexpr int most_attempts = 7;

}  // namespace

SizeSearch::SizeSearch(std::int64_t limit, Size size, std::optional<Rate> rate, bool may_shrink)
    : limit_(static_cast<double>(limit)),
      size_(size),
      rate_(rate),
      last_level_(may_shrink ? 1 + std::log2(std::max({size.width, size.height, least_long_side}) /
                                             double{least_long_side})
                             : 1) {}

void SizeSearch::expect(double bytes) {
    if (bytes > 2 * limit_) level_ = level_toward_limit({0, bytes});
}

SizeSearch::Attempt SizeSearch::attempt() const {
    Attempt attempt{.economy = std::min(level_, 1.0)};
    double scale = std::exp2(std::min(1 - level_, 0.0));
    const int step = rate_ ? std::max(static_cast<int>(rate_->fps() / least_fps + 0.01), 1) : 1;
    // The last levels go on down to the least side.
    if (step > 1 && (scale * scale * step <= 1 || level_ >= last_level_)) {
        attempt.rate = Rate{rate_->num, rate_->den * step};
        scale *= std::min(std::sqrt(step), std::exp2(last_level_ - level_));
    }
    const auto side = [&](int full) { return std::max(static_cast<int>(std::lround(full * scale)), 1); };
    if (scale < 1) attempt.size = Size{side(size_.width), side(size_.height)};
    return attempt;
}

// Quality is taken to be worth half of the bytes, and the bytes to follow the area.
double SizeSearch::level_toward_limit(Result from) const {
    const double halvings =
        (from.level < 1 ? from.level : 2 * from.level - 1) + std::log2(from.bytes / (aim * limit_));
    return std::clamp(halvings < 1 ? halvings : (halvings + 1) / 2, 0.0, last_level_);
}

bool SizeSearch::accepts(std::int64_t bytes) {
    const Result result{level_, static_cast<double>(bytes)};
    const bool fits = result.bytes <= limit_;
    (fits ? fitting_ : too_large_) = result;
    const bool spent = ++attempts_ >= most_attempts;
    if (fits && (level_ == 0 || result.bytes >= good_enough * limit_ || spent)) return true;

    if (!fitting_) {
        // Ever longer steps, where the bytes do not follow.
        level_ = std::min(std::max(level_toward_limit(result), level_ + 0.03 * attempts_ * attempts_),
                          last_level_);
    } else if (!too_large_) {
        level_ = level_toward_limit(result);
        // Dots cost the same at any quality.
        if (level_ < 1 && result.level <= 1) level_ = 0;
    } else if (spent) {
        level_ = fitting_->level;
        fitting_.reset();
    } else {
        const double way =
            std::log(too_large_->bytes / (aim * limit_)) / std::log(too_large_->bytes / fitting_->bytes);
        level_ = std::lerp(too_large_->level, fitting_->level, std::clamp(way, 0.2, 0.9));
    }
    return false;
}

}  // namespace gobo::cli
