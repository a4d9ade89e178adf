#include "gl_multisample.hpp"

namespace gobo::gl {
namespace {

Handle new_samples(Size size, GLenum format) {
    Handle buffer(generate(glGenRenderbuffers), [](GLuint name) { glDeleteRenderbuffers(1, &name); });
    glBindRenderbuffer(GL_RENDERBUFFER, buffer.get());
    GLint most = 0;
    glGetIntegerv(GL_MAX_SAMPLES, &most);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, most >= 4 ? 4 : 0, format, size.width, size.height);
    check_errors("making room for smooth edges");
    return buffer;
}

}  // namespace

Multisampler::Multisampler(Size size)
    : color_(new_samples(size, GL_RGBA8)),
      depth_(new_samples(size, GL_DEPTH_COMPONENT24)),
      drawn_(new_framebuffer()),
      resolved_(new_framebuffer()) {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, drawn_.get());
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color_.get());
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth_.get());
}

void Multisampler::draw(const Geometry& mesh, Area area, const Texture& target) const {
    glBindFramebuffer(GL_FRAMEBUFFER, drawn_.get());
    glViewport(0, 0, target.size().width, target.size().height);
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    mesh.draw();
    glDisable(GL_DEPTH_TEST);

    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved_.get());
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target.name(), 0);
    const int right = area.x + area.size.width;
    const int bottom = area.y + area.size.height;
    glBlitFramebuffer(area.x, area.y, right, bottom, area.x, area.y, right, bottom, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
}

}  // namespace gobo::gl
