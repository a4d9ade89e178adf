#pragma once

#include <string>

#include "gl_drawing_program.hpp"
#include "gl_objects.hpp"

namespace gobo::gl {

/// What the engine knows of the OpenGL context that its host made current.
class Context {
public:
    /// Loads GL's functions through `find`. Throws if the context is older than OpenGL 4.3.
    explicit Context(GLADloadfunc find);

    const std::string& renderer() const { return renderer_; }

    /// False for a renderer that runs on the CPU.
    bool is_hardware() const;

    /// Shared by all stages, so that a chain of any length needs two or three textures.
    TexturePool& textures() { return textures_; }

    ProgramCache& programs() { return programs_; }

private:
    std::string renderer_;
    TexturePool textures_;
    ProgramCache programs_;
};

}  // namespace gobo::gl
