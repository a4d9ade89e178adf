#include "gl_context.hpp"

#include "software_gl.hpp"

namespace gobo::gl {

std::string Context::version() const {
    return reinterpret_cast<const char*>(glGetString(GL_VERSION));
}

bool Context::is_hardware() const {
    return !is_software_renderer(renderer_);
}

}  // namespace gobo::gl
