#include "framer.hpp"

#include "conformer.hpp"
#include "fail.hpp"

namespace gobo::vision {

Framer::Framer(const Framing& framing, bool nearest, std::span<const std::uint8_t> model)
    : framing_(framing), filter_(nearest ? Filter::nearest : Filter::cubic) {
    if (framing.follows) follower_.emplace(model);
}

Size Framer::cropped(Size source) const {
    if (!framing_.crop) return source;
    const Size size = framing_.crop->size;
    const auto [left, top] = framing_.crop->corner.value_or(std::array{0, 0});
    if (left + size.width > source.width || top + size.height > source.height) {
        fail<UsageError>("a crop of {}x{}+{}+{} does not lie inside a picture of {}x{}", size.width,
                         size.height, left, top, source.width, source.height);
    }
    return size;
}

FrameFormat Framer::output_format(FrameFormat source, Size size) {
    source.size = size;
    if (source.alpha && source.layout == Layout::yuv422) source.layout = Layout::yuv444;
    return source;
}

Frame Framer::operator()(const Frame& frame, Size size) {
    const Size source = frame.format.size;
    const Size crop = cropped(source);
    const std::array middle{(source.width - crop.width) / 2, (source.height - crop.height) / 2};
    const auto [left, top] = framing_.crop ? framing_.crop->corner.value_or(middle) : middle;
    const Region bounds{1.0 * left / source.width, 1.0 * top / source.height, 1.0 * crop.width / source.width,
                        1.0 * crop.height / source.height};

    const Size seen = framing_.fit == Framing::Fit::cover ? fit_within(size, crop) : crop;
    const bool has_room =
        framing_.zoom > 1 || 20 * seen.width < 19 * crop.width || 20 * seen.height < 19 * crop.height;
    const double zoom = follower_ && !has_room ? following_zoom : framing_.zoom;
    Region window{.width = seen.width / zoom / source.width, .height = seen.height / zoom / source.height};
    window.x = bounds.x + (bounds.width - window.width) / 2;
    window.y = bounds.y + (bounds.height - window.height) / 2;
    if (follower_) window = (*follower_)(frame, window, bounds);

    const FrameFormat format = output_format(frame.format, size);
    const Size inner = framing_.fit == Framing::Fit::contain ? fit_within(crop, size) : size;
    Frame result = resample_(frame, window, output_format(frame.format, inner), filter_);
    if (inner != size) {
        const Frame picture = std::exchange(result, boxes_.make(format));
        fill_black(result, format.alpha ? 0 : 255);
        paste(picture, result, (size.width - inner.width) / 4 * 2, (size.height - inner.height) / 4 * 2);
    }
    result.pts = frame.pts;
    result.duration = frame.duration;
    result.audio = frame.audio;
    return result;
}

}  // namespace gobo::vision
