#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "gl_drawing_program.hpp"
#include "gl_objects.hpp"

namespace gobo::gl {

/// What the engine knows of the OpenGL context that its host made current.
class Context {
public:
    /// Loads GL's functions through `find`. Throws if the context is older than OpenGL 3.3.
    explicit Context(GLADloadfunc find);

    const std::string& renderer() const { return renderer_; }

    /// The driver's own words for it.
    std::string version() const;

    /// Whether it has OpenGL 4.3's compute shaders.
    bool has_compute() const { return has_compute_; }

    /// False for a renderer that runs on the CPU.
    bool is_hardware() const;

    /// A GPU's driver ends a draw that takes seconds. A software renderer does not, and keeps every other
    /// context waiting too. So there, a shader that has loops reads a flag at each pixel, and skips it once
    /// that is set.
    bool has_cancel_flag() const { return cancel_flag_.has_value(); }
    /// To the active texture unit, as a samplerBuffer whose first red is 0 until cancel().
    void bind_cancel_flag() const;
    /// May be called from any thread.
    void cancel();

    /// Shared by all stages, so that a chain of any length needs two or three textures.
    TexturePool& textures() { return textures_; }

    ProgramCache& programs() { return programs_; }

    /// What a source or a sink keeps in this context, under its own address. It is empty at first, and is
    /// destroyed with the renderer, while the context is current.
    template <class T>
    std::optional<T>& attachment(const void* owner) {
        std::shared_ptr<void>& held = attachments_[owner];
        if (!held) held = std::make_shared<std::optional<T>>();
        return *static_cast<std::optional<T>*>(held.get());
    }

    void release_attachments() { attachments_.clear(); }

private:
    struct CancelFlag {
        Handle buffer;
        Handle texture;
        unsigned* memory = nullptr;
    };

    std::string renderer_;
    bool has_compute_ = false;
    std::optional<CancelFlag> cancel_flag_;
    TexturePool textures_;
    ProgramCache programs_;
    std::map<const void*, std::shared_ptr<void>> attachments_;
};

}  // namespace gobo::gl
