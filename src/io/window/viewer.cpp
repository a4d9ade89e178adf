#include "viewer.hpp"

#include <algorithm>

#include "conformer.hpp"
#include "desktop.hpp"
#include "fail.hpp"
#include "glfw.hpp"

namespace gobo::window {
namespace {

constexpr int least_width = 320;

/// The picture's own size if that fits the desktop; a tiny one is enlarged by a whole number.
Size first_size(Size picture) {
    const int zoom = ceil_div(least_width, std::max(picture.width, picture.height));
    const Size size{picture.width * zoom, picture.height * zoom};
    GLFWmonitor* monitor = glfwGetPrimaryMonitor();
    if (monitor == nullptr) return size;
    Size room;
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.width, &room.height);
    room = {std::max(least_width, room.width * 9 / 10), std::max(least_width, room.height * 9 / 10)};
    return size.width <= room.width && size.height <= room.height ? size : fit_within(picture, room);
}

Viewer& viewer_of(GLFWwindow* window) {
    return *static_cast<Viewer*>(glfwGetWindowUserPointer(window));
}

}  // namespace

Viewer::Library::Library() {
    if (!start_glfw())
        fail("cannot open a window ({}); run Gobo on the desktop, or use -o term", last_error());
}

Viewer::Library::~Library() {
    glfwTerminate();
}

Viewer::Viewer(Size picture) : picture_(picture) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    // A projector must go on showing it while its owner works on another monitor.
    glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
    const Size size = first_size(picture);
    window_ = glfwCreateWindow(size.width, size.height, "Gobo", nullptr, nullptr);
    if (window_ == nullptr)
        fail("cannot open a window ({}); {}, or use -o term", last_error(), opengl_remedy());
    glfwMakeContextCurrent(window_);
    wait_for_vertical_blank();
    view_.emplace(glfwGetProcAddress);

    glfwSetWindowUserPointer(window_, this);
    glfwSetWindowRefreshCallback(window_, [](GLFWwindow* window) { viewer_of(window).stale_ = true; });
    glfwSetFramebufferSizeCallback(window_,
                                   [](GLFWwindow* window, int, int) { viewer_of(window).stale_ = true; });
    glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int /*code*/, int action, int /*modifiers*/) {
        if (action == GLFW_PRESS) viewer_of(window).press(printed_key(key));
    });
    glfwSetCursorPosCallback(window_,
                             [](GLFWwindow* window, double x, double y) { viewer_of(window).point(x, y); });
    glfwSetMouseButtonCallback(window_,
                               [](GLFWwindow* window, int /*button*/, int /*action*/, int /*modifiers*/) {
                                   double x = 0;
                                   double y = 0;
                                   glfwGetCursorPos(window, &x, &y);
                                   viewer_of(window).point(x, y);
                               });
}

void Viewer::wake() {
    glfwPostEmptyEvent();
}

void Viewer::wait() {
    if (stale_) draw();
    glfwWaitEvents();
}

void Viewer::show(const Frame& frame) {
    picture_ = frame.format.size;
    view_->load(frame);
    stale_ = true;
}

SinkStatus Viewer::reported() const {
    return {.reading = glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_FALSE,
            .left = glfwWindowShouldClose(window_) == GLFW_TRUE,
            .pointer = pointer_,
            .last_key = last_key_};
}

void Viewer::draw() {
    Size room;
    glfwGetFramebufferSize(window_, &room.width, &room.height);
    view_->draw(room);
    glfwSwapBuffers(window_);
    stale_ = false;
}

void Viewer::press(int key) {
    const bool full = glfwGetWindowMonitor(window_) != nullptr;
    if (key == GLFW_KEY_F || (key == GLFW_KEY_ESCAPE && full)) toggle_full_screen();
    if (key == GLFW_KEY_Q) glfwSetWindowShouldClose(window_, GLFW_TRUE);
    if (key >= GLFW_KEY_KP_0 && key <= GLFW_KEY_KP_9) key += GLFW_KEY_0 - GLFW_KEY_KP_0;
    if (key == GLFW_KEY_T || (key >= GLFW_KEY_0 && key <= GLFW_KEY_9))
        last_key_ = {static_cast<char>(key), std::chrono::steady_clock::now()};
}

void Viewer::toggle_full_screen() {
    auto& [x, y, size] = windowed_;
    if (glfwGetWindowMonitor(window_) != nullptr) {
        glfwSetWindowMonitor(window_, nullptr, x, y, size.width, size.height, GLFW_DONT_CARE);
        return;
    }
    glfwGetWindowPos(window_, &x, &y);
    glfwGetWindowSize(window_, &size.width, &size.height);
    GLFWmonitor* monitor = monitor_of(window_);
    if (const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr) {
        glfwSetWindowMonitor(window_, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
    }
}

void Viewer::point(double x, double y) {
    Size room;
    glfwGetWindowSize(window_, &room.width, &room.height);
    if (room.width < 1 || room.height < 1) return;
    const Placement placement(picture_, room);
    pointer_ = {.x = std::clamp((x - placement.left) / placement.size.width, 0.0, 1.0),
                .y = std::clamp((y - placement.top) / placement.size.height, 0.0, 1.0),
                .pressed = glfwGetMouseButton(window_, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS};
}

}  // namespace gobo::window
