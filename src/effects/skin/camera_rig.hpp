#pragma once

#include <glm/mat4x4.hpp>

#include "effect.hpp"
#include "gl_multisample.hpp"
#include "model.hpp"

namespace gobo::skin {

/// Where the camera and the lamp are: by the parameters, the time and the pointer.
class CameraRig {
public:
    /// A parameter that changes takes its part back from the pointer.
    void configure(const Settings& settings);
    void follow(const FrameContext& frame_context);

    /// From the model's centre, of length 1.
    mesh::vec3 camera() const { return camera_; }
    mesh::vec3 lamp() const { return lamp_; }

private:
    Settings settings_{};
    std::optional<Pointer> pointer_;
    /// Yaw and pitch in degrees: what the pointer has added to the camera's, and given the lamp.
    mesh::vec2 turn_{};
    std::optional<mesh::vec2> pointed_;
    mesh::vec3 camera_{};
    mesh::vec3 lamp_{};
};

/// A camera that frames a model in a part of the picture.
struct Camera {
    using Area = gl::Multisampler::Area;

    Camera(const Model& model, const Settings& settings, mesh::vec3 direction, Size frame, Area panel);

    mesh::vec3 eye;
    /// With row 0 at the top.
    glm::mat4 to_screen;
    /// The part of the panel that the model may cover.
    Area bounds;
};

}  // namespace gobo::skin
