#include "gl_host.hpp"

#include "headless_gl.hpp"

namespace gobo {

GlHost::GlHost() = default;
GlHost::~GlHost() = default;

gl::Context& GlHost::gl() {
    if (!gl_) {
        const std::scoped_lock lock(mutex_);
        gl_ = std::make_unique<HeadlessGl>();
    }
    return gl_->context();
}

void GlHost::cancel_drawing() {
    const std::scoped_lock lock(mutex_);
    if (gl_) gl_->context().cancel();
}

}  // namespace gobo
