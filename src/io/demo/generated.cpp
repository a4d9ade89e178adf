#include "generated.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <utility>

#include "painter.hpp"
#include "scene.hpp"

namespace gobo {
namespace {

constexpr Size default_size{1280, 720};

void mirror(const Frame& frame) {
    const auto [width, height] = frame.format.size;
    for (int y = 0; y < height; ++y) {
        std::uint8_t* left = frame.planes[0].row(y);
        for (std::uint8_t* right = left + 4 * (width - 1); left < right; left += 4, right -= 4) {
            Channels kept;
            std::memcpy(kept.data(), left, 4);
            std::memcpy(left, right, 4);
            std::memcpy(right, kept.data(), 4);
        }
    }
}

class GeneratedSource final : public Source {
public:
    /// Makes the picture at a time of the whole run.
    using Draw = std::function<Frame(Ticks)>;

    GeneratedSource(std::string name, const FrameFormat& format, const SourceOptions& options, Draw draw)
        : name_(std::move(name)), draw_(std::move(draw)), count_(options.frames) {
        const Rate rate = options.rate.value_or(Rate{});
        first_ = rate.first_frame_from(options.start);
        if (options.duration) {
            const std::int64_t inside = rate.first_frame_from(options.start + *options.duration) - first_;
            count_ = std::min(inside, count_.value_or(inside));
        }
        info_ = {.format = format, .rate = rate, .offset = rate.time_of(first_)};
        // A count of frames may ask for more time than Ticks can hold.
        if (count_ && *count_ < rate.frame_at(Ticks::max() / 2)) info_.duration = pts_of(*count_);
    }

    const StreamInfo& info() const override { return info_; }

    std::string describe() const override { return name_; }

    std::optional<Item> read() override {
        if (count_ && next_ >= *count_) return std::nullopt;
        const Ticks pts = pts_of(next_++);
        Frame frame = draw_(info_.offset + pts);
        frame.pts = pts;
        frame.duration = pts_of(next_) - pts;
        return frame;
    }

private:
    Ticks pts_of(std::int64_t index) const { return info_.rate.time_of(first_ + index) - info_.offset; }

    std::string name_;
    Draw draw_;
    StreamInfo info_;
    std::optional<std::int64_t> count_;
    std::int64_t first_ = 0;
    std::int64_t next_ = 0;
};

}  // namespace

std::unique_ptr<Source> open_demo(const SourceOptions& options) {
    FramePool pool;
    const Frame backdrop = pool.make({.size = wanted_size(options, default_size)});
    demo::paint_backdrop(backdrop, options.seed);
    const auto draw = [=](Ticks time) mutable {
        Frame frame = pool.make(backdrop.format);
        copy_plane(backdrop, frame, 0);
        demo::paint_foreground(frame, options.seed, time);
        if (options.mirror) mirror(frame);
        return frame;
    };
    return std::make_unique<GeneratedSource>(options.mirror ? "demo scene, mirrored" : "demo scene",
                                             backdrop.format, options, draw);
}

std::unique_ptr<Source> open_blank(const SourceOptions& options) {
    const Frame black = FramePool().make({.size = wanted_size(options, default_size)});
    demo::Painter(black).clear([](demo::Point) { return demo::rgb(0x000000); });
    return std::make_unique<GeneratedSource>("blank frames", black.format, options,
                                             [black](Ticks) { return Frame(black); });
}

}  // namespace gobo
