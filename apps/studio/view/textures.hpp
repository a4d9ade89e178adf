#pragma once

#include <map>

#include "compositor.hpp"
#include "preview_cache.hpp"

namespace gobo::studio {

/// Proofs as ImGui can draw them. The window's context owns the textures.
class Textures {
public:
    explicit Textures(Compositor& compositor) : compositor_(compositor), gl_(compositor.gl()) {}

    /// Call it just after the item in which it is drawn. The proof must have a frame.
    ImTextureID of(const PreviewCache::Preview& preview);

private:
    struct Held {
        GLuint name = 0;
        std::int64_t serial = 0;
    };

    Compositor& compositor_;
    const GladGLContext& gl_;
    std::map<const PreviewCache::Preview*, Held> held_;
};

}  // namespace gobo::studio
