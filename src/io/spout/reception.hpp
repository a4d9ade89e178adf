#pragma once

#include <mutex>

#include "fail.hpp"
#include "gl_context.hpp"
#include "gl_link.hpp"
#include "host.hpp"
#include "sharing.hpp"
#include "texel_formats.hpp"

namespace gobo::spout {

/// The newest picture of one texture of a sender. The source's thread renews it, and any thread reads it.
struct Reception {
    explicit Reception(const Sender& from) : sender(from), shared(from) {}

    Frame in_memory() {
        const std::scoped_lock lock(mutex);
        Frame frame = frames.make(format);
        shared.read(twin, [&](int y, std::uint8_t* row) {
            texels.read(row, frame.planes[0].row(y), format.size.width);
        });
        return frame;
    }

    const Sender sender;
    std::mutex mutex;
    SharedTexture shared;
    const Texture twin = shared.make_twin();
    const TexelFormat& texels = *find_texel_format(shared.format());
    const FrameFormat format{.size = shared.size(), .alpha = texels.alpha};
    FramePool frames;
};

/// Takes pictures into OpenGL. It belongs to the render thread.
class Interop {
public:
    explicit Interop(Warn warn) : warn_(std::move(warn)) {}

    Frame fetch(const std::shared_ptr<Reception>& reception, gl::Context* context) {
        const DXGI_FORMAT format = reception->shared.format();
        // Drivers differ in what they make of the others.
        const bool is_plain = format == DXGI_FORMAT_B8G8R8A8_UNORM || format == DXGI_FORMAT_R8G8B8A8_UNORM;
        if (context != nullptr && is_plain && !has_failed_) {
            try {
                const std::scoped_lock lock(reception->mutex);
                if (!link_ || link_->texture() != reception->twin)
                    link_.emplace(reception->shared.device(), reception->twin);
                Frame frame = context->textures().make(reception->format);
                link_->copy_to(*frame.texture);
                return frame;
            } catch (const Error& error) {
                has_failed_ = true;
                warn_(interop_failure(error));
            }
        }
        return reception->in_memory();
    }

private:
    Warn warn_;
    std::optional<GlLink> link_;
    bool has_failed_ = false;
};

}  // namespace gobo::spout
