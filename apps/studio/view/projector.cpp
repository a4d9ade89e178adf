#include "projector.hpp"

#include "picture_view.hpp"
//
#include "glfw.hpp"

namespace gobo::studio {
namespace {

class ProjectorSink final : public Sink {
public:
    ProjectorSink(GLFWwindow* window, std::shared_ptr<const std::atomic<Size>> size)
        : window_(window), size_(std::move(size)) {}

    int backlog() const override { return 1; }
    std::string describe() const override { return "full screen"; }
    void open(const StreamInfo& /*info*/) override {}

    // The last hold on a sink may be another thread's, so none keeps the context.
    void write(const Frame& frame) override {
        glfwMakeContextCurrent(window_);
        if (!view_) {
            window::wait_for_vertical_blank();
            view_.emplace(glfwGetProcAddress);
        }
        view_->load(frame);
        view_->draw(*size_);
        glfwSwapBuffers(window_);
        glfwMakeContextCurrent(nullptr);
    }

private:
    GLFWwindow* window_;
    std::shared_ptr<const std::atomic<Size>> size_;
    std::optional<window::PictureView> view_;
};

GLFWmonitor* monitor_beside(GLFWwindow* studio) {
    GLFWmonitor* own = window::monitor_of(studio);
    int count = 0;
    GLFWmonitor** all = glfwGetMonitors(&count);
    for (GLFWmonitor* monitor : std::span(all, count)) {
        if (monitor != own) return monitor;
    }
    return own;
}

}  // namespace

void Projector::open() {
    if (window_ != nullptr) return;
    GLFWwindow* studio = glfwGetCurrentContext();
    GLFWmonitor* monitor = monitor_beside(studio);
    const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
    if (mode == nullptr) fail("there is no monitor to fill");
    // The other hints are still those of the studio's own window.
    glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
    glfwWindowHint(GLFW_CENTER_CURSOR, GLFW_FALSE);
    glfwWindowHint(GLFW_REFRESH_RATE, mode->refreshRate);
    window_ = glfwCreateWindow(mode->width, mode->height, "Gobo", monitor, nullptr);
    if (window_ == nullptr) fail("cannot open a full-screen window ({})", window::last_error());
    glfwSetInputMode(window_, GLFW_CURSOR, GLFW_CURSOR_HIDDEN);
    glfwSetWindowUserPointer(window_, this);
    glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int /*code*/, int action, int /*modifiers*/) {
        if (action == GLFW_PRESS)
            static_cast<Projector*>(glfwGetWindowUserPointer(window))
                ->keys_.push_back(window::printed_key(key));
    });
    if (monitor != window::monitor_of(studio)) glfwFocusWindow(studio);
    *size_ = {mode->width, mode->height};
    outputs_.make_screen_sink = [window = window_, size = size_](const StopFlag&) {
        return std::make_unique<ProjectorSink>(window, size);
    };
    outputs_.set(OutputControls::Kind::screen, true);
}

std::vector<int> Projector::update() {
    if (window_ == nullptr) return {};
    if (std::ranges::count(keys_, GLFW_KEY_ESCAPE) > 0) glfwSetWindowShouldClose(window_, GLFW_TRUE);
    Size size;
    glfwGetFramebufferSize(window_, &size.width, &size.height);
    *size_ = size;
    if (glfwWindowShouldClose(window_) == GLFW_TRUE) outputs_.set(OutputControls::Kind::screen, false);
    if (outputs_.output(OutputControls::Kind::screen).state.phase == OutputState::Phase::off)
        glfwDestroyWindow(std::exchange(window_, nullptr));
    return std::exchange(keys_, {});
}

}  // namespace gobo::studio
