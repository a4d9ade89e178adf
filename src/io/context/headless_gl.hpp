#pragma once

#include <memory>

#include "gl_context.hpp"

namespace gobo {

/// A context of OpenGL 4.3, or else 3.3, that shows nothing, current on the thread that made it. It is on a
/// GPU if one will give it, and otherwise on Mesa's software renderer, if that is there.
class HeadlessGl {
public:
    HeadlessGl();
    ~HeadlessGl();

    gl::Context& context() { return context_; }

private:
    class Driver;

    std::unique_ptr<Driver> driver_;
    gl::Context context_;
};

/// Loads nothing. If this is false, HeadlessGl could only be in software.
bool has_gpu_device();

}  // namespace gobo
