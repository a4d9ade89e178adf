#pragma once

#include <optional>
#include <vector>

#include "expression.hpp"
#include "gl_canvas.hpp"
#include "isf_document.hpp"

namespace gobo::isf {

/// For the current program.
void send(GLuint program, const HostUniform& uniform, const Numbers& numbers);

/// The numbers that a shader is given: its controls, the time and the pointer.
class Uniforms {
public:
    explicit Uniforms(const Document& document)
        : document_(document),
          loops_(document.mentions("GOBO_LOOP") || document.mentions("GOBO_RATE") ||
                 document.mentions("GOBO_ANGLE")) {}

    void configure(const Values& values);
    void begin_frame(Size frame, const FrameContext& frame_context);

    /// For the current program, which draws a picture of this size.
    void send(GLuint program, Size target) const;

    Variables variables(Size frame) const;
    std::optional<Size> tile_size() const;

    /// A control as the shader gets it; zeros if there is none of that name.
    gl::Vec4 vector(std::string_view name) const;
    float number(std::string_view name) const { return vector(name)[0]; }
    /// The prelude's GOBO_ANGLE(), less whole turns.
    float angle(double rate) const;

private:
    struct Held {
        Value value;
        /// Whichever of the parameter and the pointer has moved last wins.
        bool at_pointer = false;
    };

    gl::Vec4 numbers_of(std::size_t index) const;
    Numbers numbers_of(HostUniform::Source source, Size target) const;
    Numbers date() const;
    double clock() const;
    void follow(const Pointer& pointer);

    const Document& document_;
    /// Whether an input named `period` is the length of a loop.
    bool loops_;
    std::vector<Held> held_;
    Size frame_;
    FrameContext frame_context_;
    /// Counted from this effect's own first frame, where shaders fill their persistent buffers.
    int index_ = -1;
    /// GOBO_CLOCK is speed_ × TIME + lead_, and begins again after period_ seconds.
    double speed_ = 1;
    double lead_ = 0;
    double period_ = 0;
    std::optional<Pointer> pointer_;
    gl::Vec4 mouse_{};
};

}  // namespace gobo::isf
