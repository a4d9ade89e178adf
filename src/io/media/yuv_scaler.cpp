#include "yuv_scaler.hpp"

#include <zimg.h>

#include "av.hpp"
#include "fail.hpp"

namespace gobo::media {
namespace {

[[noreturn]] void fail_in_zimg() {
    std::array<char, 256> cause{};
    if (zimg_get_last_error(cause.data(), cause.size()) == ZIMG_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
    fail("cannot scale a frame: {}", cause.data());
}

/// Each plane is scaled as a grey picture, since zimg takes no shared chroma at an odd size.
class PlaneScaler {
public:
    PlaneScaler(const FrameFormat& from, const FrameFormat& to, int plane, YuvFilter filter) {
        const auto grey = [plane](const FrameFormat& format) {
            zimg_image_format image;
            zimg_image_format_default(&image, ZIMG_API_VERSION);
            image.width = format.plane_size(plane).width;
            image.height = format.plane_size(plane).height;
            image.pixel_type = ZIMG_PIXEL_BYTE;
            return image;
        };
        zimg_image_format in = grey(from);
        const zimg_image_format out = grey(to);
        // At an odd size, the last sample of chroma reaches past the picture.
        const auto covered = [](int from_side, int from_shared, int to_side, int to_shared) {
            return static_cast<double>(from_side) / from_shared * round_up(to_side, to_shared) / to_side;
        };
        in.active_region = {0, 0,
                            covered(from.size.width, from.subsampling(plane).width, to.size.width,
                                    to.subsampling(plane).width),
                            covered(from.size.height, from.subsampling(plane).height, to.size.height,
                                    to.subsampling(plane).height)};

        zimg_graph_builder_params params;
        zimg_graph_builder_params_default(&params, ZIMG_API_VERSION);
        params.cpu_type = ZIMG_CPU_AUTO_64B;
        params.resample_filter = filter == YuvFilter::bicubic ? ZIMG_RESIZE_BICUBIC : ZIMG_RESIZE_BILINEAR;
        // The curve of libswscale's bicubic, which scales the other kinds of picture.
        params.filter_param_a = 0;
        params.filter_param_b = 0.6;
        graph_.reset(zimg_filter_graph_build(&in, &out, &params));
        std::size_t bytes = 0;
        if (!graph_ || zimg_filter_graph_get_tmp_size(graph_.get(), &bytes) != ZIMG_ERROR_SUCCESS)
            fail_in_zimg();
        scratch_.resize(bytes / sizeof(Block) + 1);
    }

    void operator()(Plane from, Plane to) {
        const zimg_image_buffer_const in{ZIMG_API_VERSION, {{from.data, from.stride, ZIMG_BUFFER_MAX}}};
        const zimg_image_buffer out{ZIMG_API_VERSION, {{to.data, to.stride, ZIMG_BUFFER_MAX}}};
        if (zimg_filter_graph_process(graph_.get(), &in, &out, scratch_.data(), nullptr, nullptr, nullptr,
                                      nullptr) != ZIMG_ERROR_SUCCESS)
            fail_in_zimg();
    }

private:
    struct alignas(FramePool::padding) Block {
        std::array<std::uint8_t, FramePool::padding> bytes;
    };

    Owner<zimg_filter_graph, zimg_filter_graph_free> graph_;
    std::vector<Block> scratch_;
};

class YuvScaler {
public:
    YuvScaler(const FrameFormat& from, const FrameFormat& to, YuvFilter filter)
        : to_(to), luma_(from, to, 0, filter), chroma_(from, to, 1, filter) {}

    Frame operator()(const Frame& frame) {
        Frame result = results_.make(to_);
        for (int plane = 0; plane < 3; ++plane) {
            Plane from = frame.planes.at(plane);
            // zimg reads whole, aligned vectors.
            Frame aligned;
            if ((reinterpret_cast<std::intptr_t>(from.data) | from.stride) % FramePool::padding != 0) {
                aligned = copies_.make(frame.format);
                copy_plane(frame, aligned, plane);
                from = aligned.planes.at(plane);
            }
            (plane == 0 ? luma_ : chroma_)(from, result.planes.at(plane));
        }
        if (to_.alpha) copy_plane(frame, result, 3);
        return result;
    }

private:
    FrameFormat to_;
    PlaneScaler luma_;
    PlaneScaler chroma_;
    FramePool copies_;
    FramePool results_;
};

}  // namespace

Conversion make_yuv_scaler(const FrameFormat& from, const FrameFormat& to, YuvFilter filter) {
    return [scaler = std::make_shared<YuvScaler>(from, to, filter)](const Frame& frame) {
        return (*scaler)(frame);
    };
}

}  // namespace gobo::media
