extern "C" {
#include <libswscale/swscale.h>
}

#include "convert.hpp"
#include "media.hpp"
#include "pixels.hpp"

namespace gobo {
namespace {

using namespace media;

class Scaler {
public:
    Scaler(const FrameFormat& from, const FrameFormat& to)
        : to_(to), context_(allocated(sws_alloc_context())) {
        const bool from_full = from.levels().black == 0;
        const bool to_full = to.levels().black == 0;
        int flags = SWS_BILINEAR;
        // Without these, libswscale's RGB is off by up to three levels and its chroma is in blocks.
        if (from.is_rgb() || to.is_rgb()) flags |= SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP;
        const auto set = [&](const char* name, int value) { av_opt_set_int(context_.get(), name, value, 0); };
        set("sws_flags", flags);
        set("srcw", from.size.width);
        set("srch", from.size.height);
        set("src_format", pixel_format(from));
        set("dstw", to.size.width);
        set("dsth", to.size.height);
        set("dst_format", pixel_format(to));
        // The ranges are needed this early, or a change of range is left out of an unscaled conversion.
        set("src_range", from_full);
        set("dst_range", to_full);
        check(sws_init_context(context_.get(), nullptr, nullptr),
              "convert " + describe(from) + " to " + describe(to));
        const int* matrix = sws_getCoefficients(color_space((from.is_rgb() ? to : from).tags.matrix));
        constexpr int one = 1 << 16;
        sws_setColorspaceDetails(context_.get(), matrix, from_full, matrix, to_full, 0, one, one);
    }

    Frame operator()(const Frame& frame) {
        Frame result = pool_.make(to_);
        const Pointers in(frame);
        const Pointers out(result);
        check(sws_scale(context_.get(), in.data.data(), in.strides.data(), 0, frame.format.size.height,
                        out.data.data(), out.strides.data()),
              "convert a frame");
        return result;
    }

private:
    struct Pointers {
        explicit Pointers(const Frame& frame) {
            for (int plane = 0; plane < frame.format.plane_count(); ++plane) {
                data[plane] = frame.planes[plane].data;
                strides[plane] = static_cast<int>(frame.planes[plane].stride);
            }
        }

        std::array<std::uint8_t*, 4> data{};
        std::array<int, 4> strides{};
    };

    FrameFormat to_;
    Owner<SwsContext, sws_freeContext> context_;
    FramePool pool_;
};

Conversion make_scaler(const FrameFormat& from, const FrameFormat& to) {
    return [scaler = std::make_shared<Scaler>(from, to)](const Frame& frame) { return (*scaler)(frame); };
}

}  // namespace

Conversion make_conversion(const FrameFormat& from, const FrameFormat& to) {
    capture_media_log();
    return plan_conversion(from, to, make_scaler);
}

}  // namespace gobo
