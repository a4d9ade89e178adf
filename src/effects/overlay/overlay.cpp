#include <algorithm>
#include <cmath>

#include "animation.hpp"
#include "conformer.hpp"
#include "effect.hpp"
#include "fail.hpp"
#include "resampler.hpp"

namespace gobo {
namespace {

struct OverlaySettings {
    enum class Fit { automatic, cover, contain, stretch };

    std::string source;
    double size;
    Point position;
    Fit fit;
    Rgba background;
};

const ParamTable<OverlaySettings>& overlay_params() {
    using S = OverlaySettings;
    using enum ParamType;
    // clang-format off
    static const ParamTable<S> params{
        {&S::source, {.name = "source", .type = file, .help = "A picture, an animation, or @NAME for a second input",
            .takes_input = true}},
        {&S::size, {.name = "size", .type = real, .initial = "1", .min = 0.01, .max = 1, .unit = "of the frame",
            .help = "The width and height of the box that it is fitted to"}},
        {&S::position, {.name = "position", .type = point, .initial = "0.5,0.5",
            .help = "Where it lies in the room that is left: 0,0 is the top left corner, and 1,1 the bottom right"}},
        {&S::fit, {.name = "fit", .type = choice, .initial = "auto", .choices = {"auto", "cover", "contain", "stretch"},
            .help = "How it meets the box; auto is cover for an opaque picture at size=1, and otherwise contain"}},
        {&S::background, {.name = "background", .type = color, .initial = "1b2838",
            .help = "Fills the box while there is no source, or the input has no picture yet"}},
    };
    // clang-format on
    return params;
}

class Overlay final : public Effect {
public:
    explicit Overlay(Host& host) : host_(host) {}

    void configure(const Values& values) override {
        OverlaySettings next = overlay_params().read(values);
        if (next.source != settings_.source) {
            const bool is_file = !next.source.empty() && !input_name(next.source);
            frames_ = is_file ? at_origin("overlay", [&] { return host_.read_animation(next.source); })
                              : std::vector<Frame>();
        }
        settings_ = std::move(next);
        placed_ = {};
    }

    void adjust(const Values& values) override {
        overlay_params().read_continuous(values, settings_);
        placed_ = {};
    }

    bool takes(Layout layout) const override { return layout != Layout::yuv422; }

    FrameFormat output_format(const FrameFormat& input) const override {
        FrameFormat output = input;
        output.alpha = true;
        return output;
    }

    Frame render(const Frame& input, const FrameContext& frame_context, Needs /*needs*/) override {
        const Frame* picture = picture_at(frame_context);
        const FrameFormat format = output_format(input.format);
        if (placed_.format != format || (picture != nullptr ? !shown_.is(*picture) : has_picture_)) {
            place(picture, format);
            has_picture_ = picture != nullptr;
            if (picture != nullptr) shown_ = FrameIdentity(*picture);
        }
        return placed_;
    }

private:
    const Frame* picture_at(const FrameContext& frame_context) const {
        if (const auto name = input_name(settings_.source)) return frame_context.input(*name);
        return frame_at(frames_, frame_context.pts);
    }

    void place(const Frame* picture, const FrameFormat& format) {
        using enum OverlaySettings::Fit;
        const auto scaled = [&](int side) {
            return std::max(1, static_cast<int>(std::lround(side * settings_.size)));
        };
        FrameFormat box = format;
        box.size = {scaled(format.size.width), scaled(format.size.height)};
        Frame fitted;
        if (picture == nullptr) {
            fitted = boxes_.make(box);
            fill_color(fitted, settings_.background);
        } else {
            const bool fills = settings_.size == 1 && !picture->format.alpha;
            const OverlaySettings::Fit fit = settings_.fit != automatic ? settings_.fit
                                             : fills                    ? cover
                                                                        : contain;
            if (fit == contain) box.size = fit_within(picture->format.size, box.size);
            Region region;
            if (fit == cover) {
                const Size seen = fit_within(box.size, picture->format.size);
                region.width = 1.0 * seen.width / picture->format.size.width;
                region.height = 1.0 * seen.height / picture->format.size.height;
                region.x = (1 - region.width) * settings_.position.x;
                region.y = (1 - region.height) * settings_.position.y;
            }
            fitted = resample_(*picture, region, box, Filter::cubic);
        }
        const Size step = format.subsampling(1);
        const auto corner = [](int room, double share, int multiple) {
            return static_cast<int>(std::lround(room * share)) / multiple * multiple;
        };
        placed_ = outputs_.make(format);
        if (box.size != format.size) fill_black(placed_, 0);
        paste(fitted, placed_, corner(format.size.width - box.size.width, settings_.position.x, step.width),
              corner(format.size.height - box.size.height, settings_.position.y, step.height));
    }

    Host& host_;
    OverlaySettings settings_{};
    std::vector<Frame> frames_;
    /// The last result, and what it shows.
    Frame placed_;
    bool has_picture_ = false;
    FrameIdentity shown_;
    Resampler resample_;
    FramePool boxes_;
    FramePool outputs_;
};

}  // namespace

EffectType overlay_effect() {
    return {.name = "overlay",
            .description = "Lays a picture, an animation or a second input over the video",
            .group = "Layers",
            .params = overlay_params().specs(),
            .make_cpu = [](const Services& services) { return std::make_unique<Overlay>(services.host); },
            .lies_over_input = true};
}

}  // namespace gobo
