#include "framed_input.hpp"

#include <fmt/core.h>

#include "framer.hpp"

namespace gobo {
namespace {

class FramedSource final : public Source {
public:
    FramedSource(std::unique_ptr<Source> whole, const SourceOptions& options,
                 std::span<const std::uint8_t> model)
        : whole_(std::move(whole)), framer_(options.framing, options.nearest, model), info_(whole_->info()) {
        info_.format = vision::Framer::output_format(
            info_.format, wanted_size(options, framer_.cropped(info_.format.size)));
    }

    const StreamInfo& info() const override { return info_; }
    std::int64_t dropped() const override { return whole_->dropped(); }
    std::string damage() const override { return whole_->damage(); }

    std::string describe() const override {
        return fmt::format("{}, framed to {}x{}", whole_->describe(), info_.format.size.width,
                           info_.format.size.height);
    }

    std::optional<Item> read() override {
        std::optional<Item> item = whole_->read();
        if (Frame* frame = item ? std::get_if<Frame>(&*item) : nullptr) {
            Frame fetched = frame->fetched();
            fetched.audio = frame->audio;
            *frame = framer_(fetched, info_.format.size);
        }
        return item;
    }

private:
    std::unique_ptr<Source> whole_;
    vision::Framer framer_;
    StreamInfo info_;
};

}  // namespace

Input framed_input(const SourceOptions& options, const std::function<Input(const SourceOptions&)>& make) {
    if (options.framing == Framing{}) return make(options);
    const auto model = options.framing.follows ? vision::builtin_model() : std::span<const std::uint8_t>();
    SourceOptions whole = options;
    whole.size.reset();
    Input input = make(whole);
    input.open = [open = input.open, options, model](const StopFlag& stop) {
        return std::make_unique<FramedSource>(open(stop), options, model);
    };
    return input;
}

}  // namespace gobo
