#include "gl_transfer.hpp"

#include <cstring>

#include "pack_comp.hpp"
#include "recolor_comp.hpp"
#include "unpack_comp.hpp"

namespace gobo::gl {
namespace {

/// A frame's planes end to end in one buffer. Rows are whole 32-bit words, which is what a shader can
/// address.
struct Packing {
    std::array<int, 4> offsets{};
    std::array<int, 4> strides{};
    int bytes = 0;

    explicit Packing(const FrameFormat& format) {
        for (int plane = 0; plane < format.plane_count(); ++plane) {
            const Size size = format.plane_size(plane);
            offsets[plane] = bytes;
            strides[plane] = round_up(size.width, 4);
            bytes += strides[plane] * size.height;
        }
    }

    Frame view(const FrameFormat& format, std::uint8_t* memory) const {
        Frame frame{.format = format};
        for (int plane = 0; plane < 4; ++plane)
            frame.planes[plane] = {memory + offsets[plane], strides[plane]};
        return frame;
    }
};

void copy_planes(const Frame& from, const Frame& to) {
    for (int plane = 0; plane < from.format.plane_count(); ++plane) copy_plane(from, to, plane);
}

void use_for(Kernel& kernel, const FrameFormat& format, const Packing& packing) {
    const Size chroma = format.subsampling(1);
    kernel.use({{"CHROMA_X", chroma.width}, {"CHROMA_Y", chroma.height}, {"ALPHA", format.alpha}});
    kernel.set("offsets", packing.offsets);
    kernel.set("strides", packing.strides);
}

}  // namespace

Uploader::Uploader(Context& context) : context_(context), unpack_("unpack", {embedded::unpack_comp}) {}

Frame Uploader::operator()(const Frame& frame) {
    const FrameFormat& format = frame.format;
    Frame uploaded = context_.textures().make(format);
    if (format.is_rgb() && !context_.is_hardware() && frame.planes[0].stride > 0 &&
        frame.planes[0].stride % 4 == 0) {
        uploaded.texture->write(frame.planes[0].data, GL_UNSIGNED_BYTE,
                                static_cast<int>(frame.planes[0].stride / 4));
        return uploaded;
    }
    const Packing packing(format);
    staging_.resize(packing.bytes, GL_STREAM_DRAW);
    staging_.map(GL_WRITE_ONLY,
                 [&](std::uint8_t* memory) { copy_planes(frame, packing.view(format, memory)); });
    if (format.is_rgb()) {
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, staging_.name());
        uploaded.texture->write(nullptr, GL_UNSIGNED_BYTE, format.size.width);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    } else {
        use_for(unpack_, format, packing);
        staging_.bind_storage(0);
        uploaded.texture->bind_image(0, GL_WRITE_ONLY);
        unpack_.dispatch(format.size, {32, 8});
    }
    return uploaded;
}

Downloader::Downloader() : pack_("pack", {embedded::pack_comp}) {}

std::function<Frame()> Downloader::start(const Frame& frame) {
    const FrameFormat& format = frame.format;
    const Packing packing(format);
    const std::shared_ptr<Buffer> staging = staging_.lend();
    staging->resize(packing.bytes, GL_STREAM_READ);
    if (format.is_rgb()) {
        glBindBuffer(GL_PIXEL_PACK_BUFFER, staging->name());
        glBindTexture(GL_TEXTURE_2D, frame.texture->name());
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    } else {
        use_for(pack_, format, packing);
        staging->bind_storage(0);
        frame.texture->bind_image(0, GL_READ_ONLY);
        pack_.dispatch({packing.strides[0] / 4, format.size.height}, {32, 8});
    }
    return [this, format, packing, staging, fence = Fence()] {
        fence.wait();
        Frame downloaded = frames_.make(format);
        staging->map(GL_READ_ONLY,
                     [&](std::uint8_t* memory) { copy_planes(packing.view(format, memory), downloaded); });
        check_errors("rendering");
        return downloaded;
    };
}

Recolorer::Recolorer(Context& context) : context_(context), recolor_("recolor", {embedded::recolor_comp}) {}

Frame Recolorer::operator()(const Frame& frame, const FrameFormat& to) {
    std::vector<int> rows;
    for (const auto& row : to.is_rgb() ? decoding(frame.format.tags) : encoding(to.tags)) {
        for (const double weight : row) rows.push_back(static_cast<int>(std::lround(weight * 65'536)));
    }
    Frame result = context_.textures().make(to);
    recolor_.use();
    recolor_.set("rows", rows);
    frame.texture->bind_image(0, GL_READ_ONLY);
    result.texture->bind_image(1, GL_WRITE_ONLY);
    recolor_.dispatch(to.size, {32, 8});
    return result;
}

}  // namespace gobo::gl
