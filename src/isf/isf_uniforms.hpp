#pragma once

#include <optional>
#include <vector>

#include "expression.hpp"
#include "gl_canvas.hpp"
#include "isf_document.hpp"

namespace gobo::isf {

/// The numbers that a shader is given: its controls, the time and the pointer.
class Uniforms {
public:
    explicit Uniforms(const Document& document) : document_(document) {}

    void configure(const Values& values);
    void begin_frame(Size frame, const FrameContext& frame_context);

    /// For the current program, which draws a picture of this size.
    void send(GLuint program, Size target) const;

    Variables variables(Size frame) const;
    gl::Vec4 color(const std::string& name) const;

private:
    struct Held {
        Value value;
        /// Whichever of the parameter and the pointer has moved last wins.
        bool at_pointer = false;
    };

    gl::Vec4 numbers_of(std::size_t index) const;
    gl::Vec4 date() const;
    void follow(const Pointer& pointer);

    const Document& document_;
    std::vector<Held> held_;
    Size frame_;
    FrameContext frame_context_;
    /// Counted from this effect's own first frame, where shaders fill their persistent buffers.
    int index_ = -1;
    /// GOBO_CLOCK is speed_ × TIME + lead_.
    double speed_ = 1;
    double lead_ = 0;
    std::optional<Pointer> pointer_;
    gl::Vec4 mouse_{};
};

}  // namespace gobo::isf
