#include "gl_context.hpp"

#include <algorithm>
#include <array>

#include "fail.hpp"

namespace gobo::gl {

Context::Context(GLADloadfunc find) {
    if (gladLoadGL(find) < GLAD_MAKE_VERSION(4, 3))
        fail("the GL back end needs OpenGL 4.3; use --backend cpu");
    renderer_ = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
}

bool Context::is_hardware() const {
    constexpr std::array software{"llvmpipe", "softpipe", "SwiftShader", "Software", "Basic Render"};
    return std::ranges::none_of(software,
                                [&](const char* name) { return renderer_.find(name) != std::string::npos; });
}

}  // namespace gobo::gl
