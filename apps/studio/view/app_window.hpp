#pragma once

#include <glad/gl.h>

#include <memory>
#include <optional>

#include "compositor.hpp"
#include "frame.hpp"
#include "input_queue.hpp"

namespace gobo::studio {

/// The window, its GL context and ImGui. There can be one at a time.
class AppWindow {
public:
    static constexpr Size least_size{1024, 640};

    /// Throws, with the remedy, if no window can be opened. It stays hidden until show().
    AppWindow();
    ~AppWindow();

    /// From any thread: ends wait().
    static void wake();

    /// `size` is in units of the interface.
    void show(Size size);
    void hide();
    Size size() const;

    void wait(double seconds);
    bool is_minimised() const;

    /// Whether the user has tried to close it since the last call.
    bool take_close_request();

    void begin_frame(double zoom);
    void end_frame();

    InputQueue& input() { return *input_; }
    Compositor& compositor() { return *compositor_; }
    static GLADloadfunc gl_loader();

private:
    struct Library {
        Library();
        ~Library();
    };

    float screen_scale() const;
    /// Wayland measures a window in units that a dense screen scales. X11 and Windows use pixels.
    float pixels_a_unit() const;

    Library library_;
    GLFWwindow* window_ = nullptr;
    GladGLContext gl_{};
    std::optional<InputQueue> input_;
    std::optional<Compositor> compositor_;
    float scale_ = 0;
};

}  // namespace gobo::studio
