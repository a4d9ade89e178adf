#pragma once

#include <functional>

#include "gl_context.hpp"
#include "gl_program.hpp"

namespace gobo::gl {

/// Takes frames from memory to the GPU. Planes travel as they are and are woven together there, so the
/// CPU only copies, and it does not wait for the transfer.
class Uploader {
public:
    explicit Uploader(Context& context);

    Frame operator()(const Frame& frame);

private:
    Context& context_;
    Buffer staging_;
    Kernel unpack_;
};

/// Takes frames from the GPU to memory, subsampling chroma on the GPU.
class Downloader {
public:
    Downloader();

    /// Starts the transfer and returns the function that waits for it. Start the next frame before
    /// calling that, and the GPU is never idle. This must outlive the function.
    std::function<Frame()> start(const Frame& frame);

private:
    Pool<Buffer> staging_;
    FramePool frames_;
    Kernel pack_;
};

/// Turns frames on the GPU from YUV to RGB, or back.
class Recolorer {
public:
    explicit Recolorer(Context& context);

    Frame operator()(const Frame& frame, const FrameFormat& to);

private:
    Context& context_;
    Kernel recolor_;
};

}  // namespace gobo::gl
