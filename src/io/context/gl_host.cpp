#include "gl_host.hpp"

#include "headless_gl.hpp"

namespace gobo {

GlHost::GlHost() = default;
GlHost::~GlHost() = default;

gl::Context& GlHost::gl() {
    if (!gl_) gl_ = std::make_unique<HeadlessGl>();
    return gl_->context();
}

}  // namespace gobo
