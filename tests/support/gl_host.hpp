#pragma once

#include <optional>

#include "basic_host.hpp"
#include "headless_gl.hpp"

namespace gobo::test {

/// Files and OpenGL, but no FFmpeg, so that what uses it also runs on a bare GPU server.
class GlHost : public BasicHost {
public:
    gl::Context& gl() override {
        if (!gl_) gl_.emplace();
        return gl_->context();
    }

private:
    std::optional<HeadlessGl> gl_;
};

}  // namespace gobo::test
