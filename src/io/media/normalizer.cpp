#include "normalizer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "compat.hpp"
#include "convert.hpp"
#include "pixels.hpp"

namespace gobo::media {
namespace {

ColorTags tags_of(const AVFrame& frame) {
    const auto pixels = static_cast<AVPixelFormat>(frame.format);
    ColorTags tags;
    if (frame.color_primaries != AVCOL_PRI_UNSPECIFIED && frame.color_primaries != AVCOL_PRI_RESERVED0) {
        tags.primaries = frame.color_primaries;
    }
    if (frame.color_trc != AVCOL_TRC_UNSPECIFIED && frame.color_trc != AVCOL_TRC_RESERVED0) {
        tags.transfer = frame.color_trc;
    }
    if (nearest_layout(pixels) == Layout::rgb) {
        const bool grey = av_pix_fmt_desc_get(pixels)->nb_components < 3 && pixels != AV_PIX_FMT_PAL8;
        if (grey && frame.color_range == AVCOL_RANGE_MPEG) tags.range = Range::limited;
        return tags;
    }
    if (frame.color_range != AVCOL_RANGE_JPEG && without_range(pixels) == pixels) tags.range = Range::limited;
    switch (frame.colorspace) {
        case AVCOL_SPC_BT709:
        case AVCOL_SPC_SMPTE240M: tags.matrix = Matrix::bt709; break;
        case AVCOL_SPC_FCC:
        case AVCOL_SPC_BT470BG:
        case AVCOL_SPC_SMPTE170M: tags.matrix = Matrix::bt601; break;
        case AVCOL_SPC_BT2020_NCL:
        case AVCOL_SPC_BT2020_CL: tags.matrix = Matrix::bt2020; break;
        default: tags.matrix = assumed_matrix({frame.width, frame.height});
    }
    return tags;
}

/// Palettes always have room for alpha, and so does all that the GIF decoder gives.
bool uses_alpha(const AVFrame& frame, AVCodecID codec) {
    const auto any_clear = [](const std::uint8_t* bytes, int count) {
        const auto* colors = reinterpret_cast<const std::uint32_t*>(bytes);
        return std::any_of(colors, colors + count, [](std::uint32_t argb) { return argb >> 24 != 255; });
    };
    const auto any_row = [&](auto&& test) {
        for (int y = 0; y < frame.height; ++y) {
            if (test(frame.data[0] + std::ptrdiff_t{y} * frame.linesize[0])) return true;
        }
        return false;
    };
    if (frame.format == AV_PIX_FMT_PAL8) {
        // Entries past the end of a short palette may be anything, so only those in use count.
        return any_row([&](const std::uint8_t* row) {
            return std::any_of(row, row + frame.width,
                               [&](int index) { return any_clear(frame.data[1] + 4 * index, 1); });
        });
    }
    if (codec == AV_CODEC_ID_GIF && frame.format == AV_PIX_FMT_RGB32) {
        return any_row([&](const std::uint8_t* row) { return any_clear(row, frame.width); });
    }
    return has_alpha(static_cast<AVPixelFormat>(frame.format));
}

Size transposed(Size size, bool transpose) {
    return transpose ? Size{size.height, size.width} : size;
}

/// The height is kept, and the width made even.
Size with_square_pixels(const AVFrame& frame) {
    const AVRational aspect = frame.sample_aspect_ratio;
    if (aspect.num <= 0 || aspect.num == aspect.den) return {frame.width, frame.height};
    const std::int64_t width =
        std::max<std::int64_t>(1, av_rescale(frame.width, aspect.num, std::int64_t{2} * aspect.den)) * 2;
    check_frame_size(width, frame.height);
    return {static_cast<int>(width), frame.height};
}

const char* name_of(Matrix matrix) {
    return std::array{"bt601", "bt709", "bt2020"}.at(static_cast<int>(matrix));
}

const char* name_of(Range range) {
    return range == Range::full ? "pc" : "tv";
}

/// Without `exact`, libswscale's RGB is off by a few levels. From YUV to YUV it only costs time.
std::string scale(Size size, const ColorTags& from, const ColorTags& to, bool exact = true) {
    return fmt::format("scale={}:{}:flags=bicubic{}", size.width, size.height,
                       exact ? "+accurate_rnd+full_chroma_int+full_chroma_inp" : "") +
           fmt::format(":in_color_matrix={}:in_range={}:out_color_matrix={}:out_range={}",
                       name_of(from.matrix), name_of(from.range), name_of(to.matrix), name_of(to.range));
}

/// To 8-bit BT.709 RGB. Reference white (203 cd/m2, ITU-R BT.2408) is 1 in linear light. The curve is
/// straight up to 0.7 and reaches 1 at 1000 cd/m2, which leaves reference white at 93% of the signal.
/// zscale refuses subsampled chroma at odd sizes, hence the 4:4:4.
std::string tone_map(Size size, const ColorTags& tags, bool rgb, bool alpha) {
    return fmt::format(
        "{0},format={1}{2}{3}16,zscale=tin={4}:pin={5}:min={6}:rin={7}:t=linear:p=bt709:m=gbr:r=pc:npl=203,"
        "format=gbr{2}pf32,tonemap=mobius:param=0.7:peak=4.93:desat=0,"
        "zscale=tin=linear:pin=bt709:t=bt709:p=bt709:m=gbr:r=pc,format=gbr{2}p",
        scale(size, tags, tags), rgb ? "gbr" : "yuv", alpha ? "a" : "", rgb ? "p" : "444p", tags.transfer,
        tags.primaries, static_cast<int>(rgb ? AVCOL_SPC_RGB : color_space(tags.matrix)),
        name_of(tags.range));
}

}  // namespace

bool Normalizer::Shape::is_hdr() const {
    return tags.transfer == AVCOL_TRC_SMPTE2084 || tags.transfer == AVCOL_TRC_ARIB_STD_B67 ||
           tags.transfer == AVCOL_TRC_LINEAR;
}

Normalizer::Normalizer(const Picture& first, AVCodecID codec, const SourceOptions& options)
    : mirror_(options.mirror), threads_(std::clamp(options.threads, 1, 4)) {
    const Shape shape = shape_of(first);
    const Size square = with_square_pixels(*first.frame);
    const Size upright = transposed(square, shape.orientation.transpose);
    format_ = {.size = wanted_size(options, upright),
               .layout = nearest_layout(shape.pixels),
               .alpha = uses_alpha(*first.frame, codec),
               .tags = shape.is_hdr() ? ColorTags{.range = Range::limited} : shape.tags};
    if (format_.is_rgb()) format_.tags.range = Range::full;
    // Turned on its side, 4:2:2 would be 4:4:0.
    if (format_.layout == Layout::yuv422 && shape.orientation.transpose) format_.layout = Layout::yuv444;
    filtered_ = format_;
    if (options.nearest) filtered_.size = upright;

    if (shape.interlaced) steps_ += ", deinterlaced";
    if (shape.is_hdr()) steps_ += ", tone-mapped";
    if (square != shape.size) steps_ += ", pixels made square";
    if (first.orientation != Orientation{}) steps_ += ", turned upright";
    if (format_.size != upright) steps_ += options.nearest ? ", scaled with hard edges" : ", scaled";
    if (mirror_) steps_ += ", mirrored";
}

Normalizer::Shape Normalizer::shape_of(const Picture& picture) const {
    const AVFrame& frame = *picture.frame;
    Shape shape{.size = {frame.width, frame.height},
                .pixels = without_range(static_cast<AVPixelFormat>(frame.format)),
                .tags = tags_of(frame),
                .orientation = picture.orientation};
    shape.orientation.flip_x ^= mirror_;
    // Once in the graph, bwdif stays: it lets progressive frames through. It refuses tiny planes.
    shape.interlaced =
        (shape_.interlaced || is_interlaced(frame)) && std::min(frame.width, frame.height) >= 16;
    return shape;
}

std::string Normalizer::filters_for(const Shape& shape) const {
    std::vector<std::string> filters;
    const Size size = transposed(filtered_.size, shape.orientation.transpose);
    const AVPixelFormat wanted = pixel_format(format_);
    if (shape.interlaced) {
        // The scaler does nothing unless bwdif needs another pixel format.
        filters.push_back(scale(shape.size, shape.tags, shape.tags) +
                          ":interl=1,bwdif=mode=send_frame:deint=interlaced");
    }
    ColorTags tags = shape.tags;
    if (shape.is_hdr()) {
        filters.push_back(tone_map(size, tags, nearest_layout(shape.pixels) == Layout::rgb, format_.alpha));
        tags = {};
    }
    const bool stray_alpha = format_.is_rgb() && !format_.alpha && has_alpha(shape.pixels);
    if (!filters.empty() || stray_alpha || shape.size != size || shape.pixels != wanted ||
        tags.matrix != format_.tags.matrix || tags.range != format_.tags.range) {
        filters.push_back(scale(size, tags, format_.tags, format_.is_rgb() || tags != format_.tags));
        if (stray_alpha) filters.emplace_back("format=rgb24");
        filters.push_back(fmt::format("format={}", av_get_pix_fmt_name(wanted)));
    }
    if (shape.orientation.transpose) filters.emplace_back("transpose=cclock_flip");
    if (shape.orientation.flip_x) filters.emplace_back("hflip");
    if (shape.orientation.flip_y) filters.emplace_back("vflip");
    return fmt::to_string(fmt::join(filters, ","));
}

void Normalizer::push(Picture picture) {
    const std::pair span(picture.pts, picture.duration);
    filter(std::move(picture), span);
}

void Normalizer::push_neighbour(Picture picture) {
    if (shape_of(picture).interlaced) filter(std::move(picture), std::nullopt);
}

void Normalizer::filter(Picture picture, Span span) {
    const Shape shape = shape_of(picture);
    AVFrame& frame = *picture.frame;
    frame.format = shape.pixels;
    frame.color_range = color_range(shape.tags.range);
    if (nearest_layout(shape.pixels) != Layout::rgb) frame.colorspace = color_space(shape.tags.matrix);
    if (shape != shape_) {
        flush();
        shape_ = shape;
        if (const std::string filters = filters_for(shape); !filters.empty())
            graph_.emplace(frame, filters, threads_);
    }
    times_.push_back(span);
    if (graph_) {
        graph_->push(std::move(picture.frame));
        drain();
    } else {
        deliver(std::move(picture.frame));
    }
}

void Normalizer::flush() {
    if (!graph_) return;
    graph_->push(nullptr);
    drain();
    graph_.reset();
    times_.clear();
}

void Normalizer::drain() {
    while (!times_.empty()) {
        AvFrame frame = graph_->pull();
        if (!frame) break;
        deliver(std::move(frame));
    }
}

void Normalizer::deliver(AvFrame pixels) {
    const Span span = times_.front();
    times_.pop_front();
    if (!span) return;
    Frame frame = wrap(std::move(pixels), filtered_);
    if (filtered_ != format_) {
        const Frame unscaled = std::exchange(frame, pool_.make(format_));
        scale_nearest(unscaled, frame);
    } else if (frame.planes[0].stride < 0) {
        // FFmpeg flips by pointing at the last row and stepping backwards, which OpenGL cannot upload.
        const Frame backwards = std::exchange(frame, pool_.make(format_));
        for (int plane = 0; plane < format_.plane_count(); ++plane) copy_plane(backwards, frame, plane);
    }
    std::tie(frame.pts, frame.duration) = *span;
    ready_.push_back(std::move(frame));
}

std::optional<Frame> Normalizer::pull() {
    if (ready_.empty()) return std::nullopt;
    Frame frame = std::move(ready_.front());
    ready_.pop_front();
    return frame;
}

}  // namespace gobo::media
