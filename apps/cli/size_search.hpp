#pragma once

#include <cstdint>
#include <optional>

#include "frame.hpp"

namespace gobo::cli {

/// Looks for the best render that fits in a number of bytes. It gives up first the encoder's quality, then
/// size and, once the area has shrunk by as much as that would save, frames, down to 12 a second.
class SizeSearch {
public:
    struct Attempt {
        /// As in EncodeOptions.
        double economy = 0;
        /// Nothing for the input's own.
        std::optional<Size> size;
        std::optional<Rate> rate;
    };

    /// A still has no rate.
    SizeSearch(std::int64_t limit, Size size, std::optional<Rate> rate, bool may_shrink);

    /// Begins nearer to the answer, given a guess of what the first attempt would take.
    void expect(double bytes);

    Attempt attempt() const;

    /// Takes what that attempt has come to, and says whether it is the answer. If not, there is another to
    /// try, unless is_hopeless().
    bool accepts(std::int64_t bytes);

    bool is_hopeless() const { return too_large_ && too_large_->level >= last_level_; }

private:
    /// From 0 to 1, a level gives up quality. Each 1 beyond that halves the sides.
    struct Result {
        double level;
        double bytes;
    };

    double level_toward_limit(Result from) const;

    double limit_;
    Size size_;
    std::optional<Rate> rate_;
    double last_level_;
    double level_ = 0;
    int attempts_ = 0;
    std::optional<Result> too_large_;
    std::optional<Result> fitting_;
};

}  // namespace gobo::cli
