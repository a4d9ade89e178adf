#include "gl_canvas.hpp"

#include <algorithm>

namespace gobo::gl {

Canvas::Canvas()
    : drawn_(new_framebuffer()),
      depth_only_(new_framebuffer()),
      read_(new_framebuffer()),
      vertices_(generate(glGenVertexArrays), [](GLuint name) { glDeleteVertexArrays(1, &name); }) {}

void Canvas::draw_to(const Texture& target, const Texture* depth) {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, drawn_.get());
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target.name(), 0);
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D,
                           depth != nullptr ? depth->name() : 0, 0);
    glViewport(0, 0, target.size().width, target.size().height);
    glBindVertexArray(vertices_.get());
}

void Canvas::clear(const Texture& target, const Vec4& color) {
    draw_to(target);
    glClearBufferfv(GL_COLOR, 0, color.data());
}

void Canvas::read_from(const Texture& texture) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, read_.get());
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture.name(), 0);
}

void Canvas::copy(const Texture& from, const Texture& to, bool nearest, bool mirror) {
    draw_to(to);
    read_from(from);
    const auto [width, height] = to.size();
    glBlitFramebuffer(0, 0, from.size().width, from.size().height, mirror ? width : 0, 0, mirror ? 0 : width,
                      height, GL_COLOR_BUFFER_BIT, nearest ? GL_NEAREST : GL_LINEAR);
}

void Canvas::draw_quad(const Texture& target) {
    draw_to(target);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

void Canvas::draw_mesh(const Texture& target, int vertices) {
    if (!depth_ || depth_->size() != target.size()) {
        // Making a texture binds it, and the program's own must stay bound.
        GLint bound = 0;
        glGetIntegerv(GL_TEXTURE_BINDING_2D, &bound);
        depth_.emplace(target.size(), GL_DEPTH_COMPONENT24);
        glBindTexture(GL_TEXTURE_2D, bound);
    }
    draw_to(target, &*depth_);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    // Mesa's softpipe splits a longer draw, and counts gl_VertexID from the same start in each part.
    constexpr int most = 4095;
    for (int first = 0; first < vertices; first += most)
        glDrawArrays(GL_TRIANGLES, first, std::min(most, vertices - first));
    glDisable(GL_DEPTH_TEST);
}

void Canvas::draw(const Texture& target, const Geometry& geometry) {
    draw_to(target);
    geometry.draw();
}

void Canvas::draw_depth(const Texture& depths, const Geometry& geometry) {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, depth_only_.get());
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depths.name(), 0);
    glViewport(0, 0, depths.size().width, depths.size().height);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    geometry.draw();
    glDisable(GL_DEPTH_TEST);
}

}  // namespace gobo::gl
