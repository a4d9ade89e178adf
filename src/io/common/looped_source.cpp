#include "looped_source.hpp"

#include <utility>

namespace gobo {
namespace {

using Opener = std::function<std::unique_ptr<Source>(const SourceOptions&)>;

class LoopedSource final : public Source {
public:
    LoopedSource(std::unique_ptr<Source> first, Opener open, const SourceOptions& options,
                 const StopFlag& stop, PassEnded ended)
        : pass_(std::move(first)),
          open_(std::move(open)),
          left_(options),
          stop_(stop),
          ended_(std::move(ended)),
          info_(pass_->info()),
          description_(pass_->describe() + ", looped") {
        info_.duration = options.duration;
        info_.audio_is_spliced = true;
    }

    const StreamInfo& info() const override { return info_; }
    std::string describe() const override { return description_; }
    std::string damage() const override { return damage_.empty() ? pass_->damage() : damage_; }

    std::optional<Item> read() override {
        std::optional<Item> item;
        while (!(item = pass_->read())) {
            if (stop_ || !begin_again()) return std::nullopt;
        }
        if (Frame* frame = std::get_if<Frame>(&*item)) {
            ++frames_;
            length_ = frame->pts + frame->duration;
            frame->pts += shift_;
        } else {
            std::get<AudioChunk>(*item).shift += shift_;
        }
        return item;
    }

private:
    bool begin_again() {
        if (frames_ == 0) return false;
        if (ended_) ended_(pass_->info().offset + length_);
        if (left_.frames) *left_.frames -= frames_;
        if (left_.duration) *left_.duration -= length_;
        if (left_.frames && *left_.frames <= 0) return false;
        if (left_.duration && *left_.duration < info_.rate.time_of(1) / 2) return false;
        frames_ = 0;
        shift_ += length_;
        damage_ = damage();
        pass_ = open_(left_);
        return true;
    }

    std::unique_ptr<Source> pass_;
    Opener open_;
    /// With what remains of the duration and the frame count.
    SourceOptions left_;
    const StopFlag& stop_;
    PassEnded ended_;
    StreamInfo info_;
    std::string description_;
    std::string damage_;
    /// Of this pass so far.
    std::int64_t frames_ = 0;
    Ticks length_{};
    Ticks shift_{};
};

}  // namespace

std::unique_ptr<Source> open_looped(Opener open, SourceOptions options, const StopFlag& stop,
                                    PassEnded ended) {
    options.trims_audio = true;
    std::unique_ptr<Source> first = open(options);
    if (first->info().still) return first;
    return std::make_unique<LoopedSource>(std::move(first), std::move(open), options, stop, std::move(ended));
}

}  // namespace gobo
