#include "camera_rig.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

namespace gobo::skin {
namespace {

using namespace mesh;

vec3 toward(double yaw, double pitch) {
    const double around = glm::radians(yaw);
    const double up = glm::radians(pitch);
    return {std::sin(around) * std::cos(up), std::sin(up), std::cos(around) * std::cos(up)};
}

/// The nearest speed that makes whole turns in the period, and at least one.
double looped(double degrees_a_second, double period) {
    if (period < 1e-3 || degrees_a_second == 0) return degrees_a_second;
    const double turns = std::max(std::round(std::abs(degrees_a_second) * period / 360), 1.0);
    return std::copysign(360 * turns / period, degrees_a_second);
}

}  // namespace

void CameraRig::configure(const Settings& settings) {
    const Settings& old = settings_;
    const bool released = old.pointer != settings.pointer;
    if (released || old.yaw != settings.yaw || old.pitch != settings.pitch) turn_ = {};
    if (released || old.light_yaw != settings.light_yaw || old.light_pitch != settings.light_pitch)
        pointed_.reset();
    settings_ = settings;
}

void CameraRig::follow(const FrameContext& frame_context) {
    using enum Settings::PointerMode;
    const double seconds = std::chrono::duration<double>(frame_context.pts).count();
    const double yaw = settings_.yaw + looped(settings_.orbit, settings_.period) * seconds;
    const double lamp_turn = looped(settings_.light_orbit, settings_.period) * seconds;
    if (frame_context.pointer && frame_context.pointer != pointer_) {
        const Pointer now = *frame_context.pointer;
        const Settings::PointerMode follows = settings_.pointer;
        if (follows == Settings::PointerMode::camera) {
            turn_ = {360 * (0.5 - now.x), 160 * (now.y - 0.5)};
        } else if (follows == both && now.pressed) {
            if (pointer_ && pointer_->pressed)
                turn_ += vec2(270 * (pointer_->x - now.x), 160 * (now.y - pointer_->y));
        } else if (follows != off) {
            pointed_ = {yaw + turn_.x + 300 * (now.x - 0.5) - lamp_turn, 150 * (0.5 - now.y)};
        }
        pointer_ = now;
    }
    turn_.y = static_cast<float>(std::clamp<double>(turn_.y, -89 - settings_.pitch, 89 - settings_.pitch));
    camera_ = toward(yaw + turn_.x, settings_.pitch + turn_.y);
    const vec2 lamp = pointed_.value_or(vec2(settings_.light_yaw, settings_.light_pitch));
    lamp_ = toward(lamp.x + lamp_turn, lamp.y);
}

// The frame holds the cylinder that the model turns in, at this pitch, so an orbit keeps its size.
Camera::Camera(const Model& model, const Settings& settings, vec3 direction, Size frame, Area panel)
    : eye(direction * 5.0F * model.radius) {
    const float away = length(eye);
    const float level = std::hypot(direction.x, direction.z);
    vec2 extent{};
    for (const vec2 rim : model.outline) {
        extent.x =
            std::max(extent.x, rim.x / std::sqrt(std::pow(away - rim.y * direction.y, 2.0F) - rim.x * rim.x));
        for (const float near : {-rim.x, rim.x})
            extent.y = std::max(extent.y, std::abs(rim.y * level - near * direction.y) /
                                              (away - near * level - rim.y * direction.y));
    }
    const vec2 room(panel.size.width, panel.size.height);
    const vec2 whole(frame.width, frame.height);
    const auto zoom = static_cast<float>(settings.zoom);
    const float focal = 0.485F * zoom * std::min(room.x / extent.x, room.y / extent.y);
    const vec2 middle =
        vec2(panel.x, panel.y) + room * (0.5F + zoom * (0.5F - vec2(settings.center.x, settings.center.y)));

    const glm::mat4 lens =
        glm::frustum(-1.0F, 1.0F, -1.0F, 1.0F, away - 1.1F * model.radius, away + 1.1F * model.radius);
    const vec2 scale = 2 * focal / whole / lens[0][0];
    to_screen = translate(glm::mat4(1), vec3(2.0F * middle / whole - 1.0F, 0)) *
                glm::scale(glm::mat4(1), vec3(scale.x, -scale.y, 1)) * lens *
                lookAt(eye, vec3(), vec3(0, 1, 0));

    const vec2 low = vec2(panel.x, panel.y);
    const glm::ivec2 first = clamp(middle - focal * extent - 1.0F, low, low + room);
    const glm::ivec2 end = clamp(middle + focal * extent + 2.0F, low, low + room);
    bounds = {first.x, first.y, {end.x - first.x, end.y - first.y}};
}

}  // namespace gobo::skin
