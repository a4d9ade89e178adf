#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "frame.hpp"

namespace gobo {

namespace gl {
class Context;
}

using Bytes = std::vector<std::uint8_t>;

/// Turns frames of one format into frames of another, keeping their timestamps. For one thread at a time.
using Conversion = std::function<Frame(const Frame&)>;

struct FontFile {
    std::string path;
    /// Which face of a collection.
    int face = 0;

    bool operator==(const FontFile&) const = default;
};

/// Whether a picture's colour profile is applied. The numbers of a normal or density map are not colours.
enum class PictureUse { color, data };

/// All that the engine needs from the world around it. Each call throws an Error if it cannot be met.
class Host {
public:
    virtual ~Host() = default;

    /// A GL context, made on first use and current on the calling thread, which must be the render thread.
    virtual gl::Context& gl() = 0;

    /// Whether it is worth loading OpenGL to look for a GPU, when no effect needs one.
    virtual bool may_have_gpu() { return false; }

    /// May be called from any thread. Asks OpenGL to leave out the rest of what it is drawing, and of all
    /// that it draws later, so the host is of no more use.
    virtual void cancel_drawing() {}

    /// Tells the user of something that is wrong but does not stop the run.
    virtual void warn(const std::string& /*message*/) {}

    /// The bytes of a regular file.
    virtual Bytes asset(const std::string& name) = 0;

    /// The upright RGB picture that these bytes hold.
    virtual Frame decode_picture(const Bytes& bytes, PictureUse use) = 0;

    /// The frames of the animation in this file, with their times; or of the one picture.
    virtual std::vector<Frame> read_animation(const std::string& name) = 0;

    /// The converted model that finds people. It is empty while it is on its way.
    virtual std::span<const std::uint8_t> person_model() = 0;

    /// An installed font that has this glyph, for what the built-in font lacks.
    virtual std::optional<FontFile> find_font(char32_t glyph) = 0;

    /// Converts and scales frames in memory. Where `to` has no alpha, the picture is laid over black.
    /// May be called from any thread.
    virtual Conversion conversion(const FrameFormat& from, const FrameFormat& to) = 0;
};

}  // namespace gobo
