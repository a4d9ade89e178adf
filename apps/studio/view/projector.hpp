#pragma once

#include <atomic>

#include "output_controls.hpp"

struct GLFWwindow;

namespace gobo::studio {

/// A window that shows the result full screen, on another monitor than the studio's if there is one. It is an
/// output like any other, and draws on that output's thread, so a busy interface never holds it up.
class Projector {
public:
    explicit Projector(OutputControls& outputs) : outputs_(outputs) {}

    /// Call it on the window's thread, with the studio's context current. Throws if there can be no window.
    void open();
    /// Call it after each wait for events. Gives the keys that have been pressed in it.
    std::vector<int> update();

private:
    OutputControls& outputs_;
    /// GLFW's end destroys it, if that comes first.
    GLFWwindow* window_ = nullptr;
    std::shared_ptr<std::atomic<Size>> size_ = std::make_shared<std::atomic<Size>>();
    std::vector<int> keys_;
};

}  // namespace gobo::studio
