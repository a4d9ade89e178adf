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
struct Receiver {
    explicit Receiver(const Sender& from) : sender(from), shared(from) {}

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

/// Takes pictures into OpenGL. The render thread calls it.
class Interop {
public:
    explicit Interop(Warn warn) : warn_(std::move(warn)) {}

    Frame fetch(const std::shared_ptr<Receiver>& receiver, gl::Context* context) {
        const DXGI_FORMAT format = receiver->shared.format();
        // Drivers differ in what they make of the others.
        const bool is_plain = format == DXGI_FORMAT_B8G8R8A8_UNORM || format == DXGI_FORMAT_R8G8B8A8_UNORM;
        if (context != nullptr && is_plain && !has_failed_) {
            try {
                const std::scoped_lock lock(receiver->mutex);
                auto& link = context->attachment<GlLink>(this);
                if (!link || link->texture() != receiver->twin)
                    link.emplace(receiver->shared.device(), receiver->twin);
                Frame frame = context->textures().make(receiver->format);
                link->copy_to(*frame.texture);
                return frame;
            } catch (const Error& error) {
                has_failed_ = true;
                warn_(interop_failure(error));
            }
        }
        return receiver->in_memory();
    }

private:
    Warn warn_;
    std::atomic<bool> has_failed_ = false;
};

}  // namespace gobo::spout
