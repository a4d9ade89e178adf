#include "gl_context.hpp"

#include "software_gl.hpp"

namespace gobo::gl {

bool Context::is_hardware() const {
    return !is_software_renderer(renderer_);
}

}  // namespace gobo::gl
