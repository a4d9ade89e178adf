#include "gl_geometry.hpp"

#include <numeric>

namespace gobo::gl {

Geometry::Geometry(std::span<const std::byte> vertices, std::initializer_list<int> attributes,
                   std::span<const std::byte> indices)
    : layout_(generate(glGenVertexArrays), [](GLuint name) { glDeleteVertexArrays(1, &name); }),
      count_(static_cast<GLsizei>(indices.size() / sizeof(GLuint))) {
    glBindVertexArray(layout_.get());
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.name());
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, std::ssize(indices), indices.data(), GL_STATIC_DRAW);
    glBindBuffer(GL_ARRAY_BUFFER, vertices_.name());
    glBufferData(GL_ARRAY_BUFFER, std::ssize(vertices), vertices.data(), GL_STATIC_DRAW);
    const auto stride =
        static_cast<GLsizei>(std::reduce(attributes.begin(), attributes.end()) * sizeof(float));
    GLuint location = 0;
    std::uintptr_t offset = 0;
    for (const int floats : attributes) {
        glEnableVertexAttribArray(location);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset as a pointer.
        const auto* start = reinterpret_cast<const void*>(offset);
        glVertexAttribPointer(location++, floats, GL_FLOAT, GL_FALSE, stride, start);
        offset += floats * sizeof(float);
    }
    glBindVertexArray(0);
    check_errors("storing a mesh");
}

void Geometry::draw() const {
    glBindVertexArray(layout_.get());
    if (front_ != GL_NONE) {
        glFrontFace(front_);
        glEnable(GL_CULL_FACE);
    }
    glDrawElements(GL_TRIANGLES, count_, GL_UNSIGNED_INT, nullptr);
    glDisable(GL_CULL_FACE);
}

}  // namespace gobo::gl
