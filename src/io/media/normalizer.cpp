#include "normalizer.hpp"

extern "C" {
#include <libavutil/csp.h>
}
#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "compat.hpp"
#include "convert.hpp"
#include "media.hpp"
#include "pixels.hpp"
#include "yuv_scaler.hpp"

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

/// Standard definition's primaries are near enough, and are often tagged on video that does not have them.
const AVColorPrimariesDesc* wide_primaries(int code) {
    const bool usual = code == AVCOL_PRI_BT709 || code == AVCOL_PRI_BT470BG || code == AVCOL_PRI_SMPTE170M ||
                       code == AVCOL_PRI_SMPTE240M || code == AVCOL_PRI_SMPTE428;
    return usual ? nullptr : av_csp_primaries_desc_from_id(static_cast<AVColorPrimaries>(code));
}

std::optional<SrgbConverter> converter_for(const Bytes& profile, const ColorTags& tags, bool deep) {
    const auto samples = deep ? SrgbConverter::Samples::rgba16 : SrgbConverter::Samples::rgba8;
    if (!profile.empty()) return SrgbConverter::of_profile(profile, samples);
    const AVColorPrimariesDesc* wide = wide_primaries(tags.primaries);
    if (wide == nullptr) return std::nullopt;
    const auto point = [](AVCIExy at) { return std::array{av_q2d(at.x), av_q2d(at.y)}; };
    return SrgbConverter::of_primaries(
        {point(wide->prim.r), point(wide->prim.g), point(wide->prim.b), point(wide->wp)},
        tags.transfer == AVCOL_TRC_IEC61966_2_1, samples);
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

/// libswscale goes from RGB to RGB by way of YUV, and FFmpeg 7 heeds the matrix on only one side of that.
std::string scale_rgb(Size size, ColorTags from, ColorTags to) {
    from.matrix = to.matrix = Matrix::bt601;
    return scale(size, from, to);
}

/// To 8-bit BT.709 RGB. Reference white (203 cd/m2, ITU-R BT.2408) is 1 in linear light. The curve is
/// straight up to 0.7 and reaches 1 at 1000 cd/m2, which leaves reference white at 93% of the signal.
/// zscale refuses subsampled chroma at odd sizes, hence the 4:4:4.
std::string tone_map(Size size, const ColorTags& tags, bool rgb, bool alpha) {
    return fmt::format(
        "{0},format={1}{2}{3}16,zscale=tin={4}:pin={5}:min={6}:rin={7}:t=linear:p=bt709:m=gbr:r=pc:npl=203,"
        "format=gbr{2}pf32,tonemap=mobius:param=0.7:peak=4.93:desat=0,"
        "zscale=tin=linear:pin=bt709:t=bt709:p=bt709:m=gbr:r=pc,format=gbr{2}p",
        rgb ? scale_rgb(size, tags, tags) : scale(size, tags, tags), rgb ? "gbr" : "yuv", alpha ? "a" : "",
        rgb ? "p" : "444p", tags.transfer, tags.primaries,
        static_cast<int>(rgb ? AVCOL_SPC_RGB : color_space(tags.matrix)), name_of(tags.range));
}

}  // namespace

bool Normalizer::Shape::is_hdr() const {
    return tags.transfer == AVCOL_TRC_SMPTE2084 || tags.transfer == AVCOL_TRC_ARIB_STD_B67 ||
           tags.transfer == AVCOL_TRC_LINEAR;
}

Normalizer::Normalizer(const Picture& first, const SourceOptions& options, bool alpha)
    : mirror_(options.mirror),
      nearest_(options.nearest),
      threads_(std::clamp(options.threads, 1, 4)),
      scale_(make_conversion, Conformer::Fit::stretch),
      box_(make_conversion, Conformer::Fit::clear_bars) {
    const Shape shape = shape_of(first);
    first_upright_ = shape.upright;
    format_ = {.size = wanted_size(options, shape.upright),
               .layout = nearest_layout(shape.pixels),
               .alpha = alpha || first.uses_alpha(),
               .tags = shape.is_hdr() ? ColorTags{.range = Range::limited} : shape.tags};
    // Turned on its side, 4:2:2 would be 4:4:0.
    if (format_.layout == Layout::yuv422 && shape.orientation.transpose) format_.layout = Layout::yuv444;
    const Plan plan = plan_for(shape);
    if (plan.colors || wide_primaries(format_.tags.primaries) != nullptr)
        format_.tags.primaries = AVCOL_PRI_BT709;
    if (plan.colors) format_.tags.matrix = Matrix::bt709;
    format_.layout = plan.colors ? Layout::rgb : plan.filtered.layout;
    if (format_.is_rgb()) format_.tags.range = Range::full;

    if (shape.interlaced) steps_ += ", deinterlaced";
    if (shape.is_hdr()) steps_ += ", tone-mapped";
    if (plan.colors) steps_ += ", converted to sRGB";
    if (transposed(shape.upright, shape.orientation.transpose) != shape.size)
        steps_ += ", pixels made square";
    if (first.orientation != Orientation{}) steps_ += ", turned upright";
    if (format_.size != shape.upright) steps_ += nearest_ ? ", scaled with hard edges" : ", scaled";
    if (mirror_) steps_ += ", mirrored";
}

Normalizer::Shape Normalizer::shape_of(const Picture& picture) const {
    const AVFrame& frame = *picture.frame;
    Shape shape{.size = {frame.width, frame.height},
                .upright = transposed(with_square_pixels(frame), picture.orientation.transpose),
                .pixels = without_range(static_cast<AVPixelFormat>(frame.format)),
                .tags = tags_of(frame),
                .orientation = picture.orientation,
                .opaque = picture.opaque,
                .profile = picture.profile};
    shape.orientation.flip_x ^= mirror_;
    // Its profile says what the samples of a float picture mean.
    if (!shape.profile.empty() && shape.tags.transfer == AVCOL_TRC_LINEAR)
        shape.tags.transfer = AVCOL_TRC_BT709;
    // Once in the graph, bwdif stays: it lets progressive frames through. It refuses tiny planes.
    shape.interlaced = (shape_.interlaced || picture.interlaced) && std::min(frame.width, frame.height) >= 16;
    return shape;
}

Normalizer::Plan Normalizer::plan_for(const Shape& shape) const {
    // It is fitted into the first picture's shape, and then stretched as that one is. Bars of under 1% are no
    // bars.
    const Size fitted = fit_within(shape.upright, first_upright_);
    const auto side = [](std::int64_t part, std::int64_t whole, int to) {
        return 100 * part >= 99 * whole
                   ? to
                   : static_cast<int>(std::max<std::int64_t>((part * to + whole / 2) / whole, 1));
    };
    Plan plan{.filtered = format_,
              .size = {side(fitted.width, first_upright_.width, format_.size.width),
                       side(fitted.height, first_upright_.height, format_.size.height)}};
    const Size stored = transposed(shape.size, shape.orientation.transpose);
    const bool scales_alpha = format_.alpha && !nearest_ && stored != plan.size;
    plan.filtered.size = nearest_ ? shape.upright : scales_alpha ? stored : plan.size;

    // Video takes the quick way to RGB, from planes of its own kind.
    const bool stays_yuv =
        nearest_layout(shape.pixels) != Layout::rgb && shape.profile.empty() && !scales_alpha;
    const bool deep = !stays_yuv && av_pix_fmt_desc_get(shape.pixels)->comp[0].depth > 8;
    if (!shape.is_hdr()) plan.colors = converter_for(shape.profile, shape.tags, deep);
    plan.is_deep = plan.colors && deep;
    if (plan.colors && stays_yuv) {
        plan.filtered.layout = shape.orientation.transpose ? Layout::yuv444 : nearest_layout(shape.pixels);
        plan.filtered.tags = shape.tags;
    } else if (plan.colors || scales_alpha) {
        plan.filtered.layout = Layout::rgb;
        plan.filtered.tags.range = Range::full;
    } else if (!nearest_ && !format_.alpha && !format_.is_rgb() && stored != plan.size) {
        const FrameFormat scaled = plan.filtered;
        FrameFormat unscaled = scaled;
        unscaled.size = stored;
        // Any other work is cheaper after the graph has shrunk the picture.
        const bool is_plain = !shape.is_hdr() && !shape.orientation.transpose &&
                              shape.pixels == pixel_format(format_) && shape.tags == format_.tags;
        if (is_plain || has_partial_chroma(unscaled) || has_partial_chroma(scaled)) {
            plan.filtered = unscaled;
            plan.scale = make_yuv_scaler(unscaled, scaled, YuvFilter::bicubic);
        }
    }
    return plan;
}

std::string Normalizer::filters_for(const Shape& shape) const {
    std::vector<std::string> filters;
    const FrameFormat& to = plan_.filtered;
    const Size size = transposed(to.size, shape.orientation.transpose);
    const AVPixelFormat wanted = plan_.is_deep ? AV_PIX_FMT_RGBA64 : pixel_format(to);
    if (shape.interlaced) {
        // The scaler does nothing unless bwdif needs another pixel format.
        filters.push_back(scale(shape.size, shape.tags, shape.tags) +
                          ":interl=1,bwdif=mode=send_frame:deint=interlaced");
    }
    ColorTags tags = shape.tags;
    if (shape.is_hdr()) {
        filters.push_back(tone_map(size, tags, nearest_layout(shape.pixels) == Layout::rgb, to.alpha));
        tags = {};
    }
    const bool stray_alpha = to.is_rgb() && !to.alpha && has_alpha(shape.pixels) && !shape.opaque;
    if (!filters.empty() || stray_alpha || shape.size != size || shape.pixels != wanted ||
        tags.matrix != to.tags.matrix || tags.range != to.tags.range) {
        const bool is_rgb = shape.is_hdr() || nearest_layout(shape.pixels) == Layout::rgb;
        filters.push_back(is_rgb && to.is_rgb() ? scale_rgb(size, tags, to.tags)
                                                : scale(size, tags, to.tags, to.is_rgb() || tags != to.tags));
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
        plan_ = plan_for(shape);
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

Frame Normalizer::in_srgb(const Frame& frame) {
    FrameFormat rgb{.size = frame.format.size, .alpha = frame.format.alpha, .tags = format_.tags};
    rgb.tags.range = Range::full;
    const bool is_rgb = frame.format.is_rgb();
    Frame result = is_rgb ? color_pool_.make(rgb) : reformat(frame, rgb, color_pool_);
    const Plane from = (is_rgb ? frame : result).planes[0];
    if (!color_threads_) color_threads_.emplace(threads_);
    color_threads_->for_bands(rgb.size.height, 64, [&](int begin, int end, int /*worker*/) {
        for (int y = begin; y < end; ++y)
            plan_.colors->convert_row(from.row(y), result.planes[0].row(y), rgb.size.width);
    });
    return result;
}

void Normalizer::deliver(AvFrame pixels) {
    const Span span = times_.front();
    times_.pop_front();
    if (!span) return;
    Frame frame = wrap(std::move(pixels), plan_.filtered);
    if (plan_.colors) frame = in_srgb(frame);
    if (plan_.scale) frame = plan_.scale(frame);
    FrameFormat scaled = frame.format;
    scaled.size = plan_.size;
    if (nearest_ && scaled != frame.format) {
        const Frame unscaled = std::exchange(frame, pool_.make(scaled));
        scale_nearest(unscaled, frame);
    }
    frame = box_(scale_(frame, scaled), format_);
    if (frame.planes[0].stride < 0) {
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
