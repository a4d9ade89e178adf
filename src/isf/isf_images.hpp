#pragma once

#include <memory>
#include <vector>

#include "expression.hpp"
#include "gl_canvas.hpp"
#include "gl_context.hpp"
#include "isf_document.hpp"

namespace gobo::isf {

using Texture = std::shared_ptr<gl::Texture>;

/// The textures behind a shader's images, in the order of Document::images.
class Images {
public:
    static constexpr int max_gibibytes = 2;

    /// Reads what the shader imports.
    Images(const Document& document, Host& host);

    /// Reads the pictures that parameters name. If it throws, the old ones hold.
    void choose(const Values& values);

    /// Whether the buffers must be sized again before the next frame.
    bool needs_sizes(Size frame) const { return sized_for_ != frame; }
    void set_sizes(Size frame, const Variables& variables, gl::Canvas& canvas);

    void begin_frame(const Frame& video, const FrameContext& frame_context, gl::Canvas& canvas);

    /// Lets go of all that does not persist, so that other effects can use those textures.
    void end_frame();

    /// What has nothing in it yet is transparent black.
    const gl::Texture& operator[](std::size_t image) const;

    /// The video never does.
    bool repeats(std::size_t image) const { return document_.images[image].repeats && slots_[image].texture; }

    /// For a Shadertoy pass. It may draw, so call it before any texture is bound. It is good until the next
    /// draw.
    const gl::Texture& for_channel(const Channel& channel, gl::Canvas& canvas);

    /// A texture that no image has, for a pass to draw into. So a pass that reads its own target sees the
    /// old contents.
    Texture fresh(std::size_t buffer);
    void keep(std::size_t buffer, Texture texture) { slots_[buffer].texture = std::move(texture); }

    Texture black_where_clear(const gl::Texture& picture, gl::Canvas& canvas);

private:
    struct Slot {
        Texture texture;
        Size size{1, 1};
        std::string file;
        Pool<gl::Texture> spares;
        /// A copy with mipmaps, and whether it is of the picture from `file`.
        Texture levels;
        bool levels_are_of_file = false;
        /// What the texture holds, where `file` names a second input.
        FrameIdentity shown;
    };

    Texture load(const Image& image, const std::string& path) const;
    void show_input(const Image& image, Slot& slot, const Frame* picture);
    Texture premultiplied(const gl::Texture& video, gl::Canvas& canvas);
    void premultiply(const gl::Texture& from, const gl::Texture& to, bool only_clear, gl::Canvas& canvas);
    void hear_as_shadertoy(Slot& slot, const AudioAnalysis& audio);
    void hear(const Image& image, Slot& slot, const AudioAnalysis& audio);

    const Document& document_;
    Host& host_;
    gl::Context& context_;
    std::vector<Slot> slots_;
    gl::Texture blank_{{1, 1}};
    std::shared_ptr<const gl::Handle> premultiply_;
    Texture premultiplied_;
    Texture video_;
    Size sized_for_;
    FramePool as_rgb_;
    std::vector<gl::Vec4> texels_;
};

}  // namespace gobo::isf
