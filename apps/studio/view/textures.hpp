#pragma once

#include <map>

#include "proofs.hpp"
#include "surface.hpp"

namespace gobo::studio {

/// Proofs as ImGui can draw them. The window's context owns the textures.
class Textures {
public:
    explicit Textures(Surface& surface) : surface_(surface), gl_(surface.gl()) {}

    /// Call it just after the item in which it is drawn. The proof must have a frame.
    ImTextureID of(const Proofs::Proof& proof);

private:
    struct Held {
        GLuint name = 0;
        std::int64_t serial = 0;
    };

    Surface& surface_;
    const GladGLContext& gl_;
    std::map<const Proofs::Proof*, Held> held_;
};

}  // namespace gobo::studio
