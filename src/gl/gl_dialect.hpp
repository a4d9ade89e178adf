#pragma once

#include <glad/gl.h>

#include <span>

/// Where OpenGL and WebGL2 differ, for the code that runs on both.
namespace gobo::gl {

/// What may follow #version, oldest first.
std::span<const char* const> glsl_versions();

/// The nearest format to this one that can be both drawn into and sampled linearly.
GLenum stored_as(GLenum format);

GLint64 limit(GLenum name);

}  // namespace gobo::gl
