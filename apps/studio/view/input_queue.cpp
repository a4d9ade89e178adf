#include "input_queue.hpp"

#include <algorithm>

#include "glfw.hpp"

namespace gobo::studio {

void InputQueue::push(GLFWwindow* window, Event event) {
    static_cast<InputQueue*>(glfwGetWindowUserPointer(window))->events_.push_back(std::move(event));
}

InputQueue::InputQueue(GLFWwindow* window) {
    using enum Event::Kind;
    glfwSetWindowUserPointer(window, this);
    glfwSetCursorPosCallback(window, [](GLFWwindow* in, double x, double y) {
        push(in, {.kind = move, .vector = {static_cast<float>(x), static_cast<float>(y)}});
    });
    glfwSetCursorEnterCallback(window, [](GLFWwindow* in, int entered) {
        if (entered == GLFW_FALSE)
            return push(in, {.kind = move, .code = -1, .vector = {-FLT_MAX, -FLT_MAX}});
        // GLFW reports no move if the mouse is where it last was, as when the window is restored under it.
        double x = 0;
        double y = 0;
        glfwGetCursorPos(in, &x, &y);
        push(in, {.kind = move, .vector = {static_cast<float>(x), static_cast<float>(y)}});
    });
    glfwSetMouseButtonCallback(window, [](GLFWwindow* in, int which, int action, int modifiers) {
        if (which < ImGuiMouseButton_COUNT) push(in, {button, which, action, modifiers});
    });
    glfwSetScrollCallback(window, [](GLFWwindow* in, double x, double y) {
        push(in, {.kind = wheel, .vector = {static_cast<float>(x), static_cast<float>(y)}});
    });
    glfwSetKeyCallback(window, [](GLFWwindow* in, int which, int /*code*/, int action, int modifiers) {
        if (which != GLFW_KEY_UNKNOWN) push(in, {key, window::printed_key(which), action, modifiers});
    });
    glfwSetCharCallback(window,
                        [](GLFWwindow* in, unsigned code) { push(in, {letter, static_cast<int>(code)}); });
    glfwSetWindowFocusCallback(
        window, [](GLFWwindow* in, int gained) { push(in, {.kind = focus, .action = gained}); });
    glfwSetDropCallback(window, [](GLFWwindow* in, int count, const char** paths) {
        push(in, {.kind = drop, .paths = {paths, paths + count}});
    });
    glfwSetWindowRefreshCallback(window, [](GLFWwindow* in) { push(in, {}); });
    glfwSetWindowCloseCallback(window, [](GLFWwindow* in) { push(in, {}); });
    glfwSetFramebufferSizeCallback(window, [](GLFWwindow* in, int, int) { push(in, {}); });
    glfwSetWindowContentScaleCallback(window, [](GLFWwindow* in, float, float) { push(in, {}); });
}

void InputQueue::feed() {
    using enum Event::Kind;
    presses.clear();
    dropped.clear();
    gained_focus = exposed = false;
    settling_ = std::max(settling_ - 1, 0);
    bool moved = false;
    for (bool changed = false; !changed && !events_.empty(); events_.pop_front()) {
        const Event& event = events_.front();
        // A widget must be hovered before it is clicked.
        if (moved && event.kind == button) break;
        // A click or a shortcut may open a text field, which takes some frames to get the keyboard. Typing
        // that came before that would be lost, or taken for shortcuts.
        constexpr int frames_to_focus = 5;
        const bool pressed = event.kind == key && event.action != GLFW_RELEASE;
        const bool is_shortcut = pressed && (event.modifiers & GLFW_MOD_CONTROL) != 0;
        if (settling_ > 0 && pressed && !is_shortcut) break;
        if (is_shortcut || event.kind == button) settling_ = frames_to_focus;
        moved |= event.kind == move;
        apply(event);
        // A letter comes just after its key, and a release can hide nothing but the next press of that key.
        changed =
            event.kind == button || event.kind == drop || (event.kind == key && event.action == GLFW_PRESS);
        if (event.kind == key && event.action == GLFW_RELEASE && events_.size() > 1)
            changed = events_[1].kind == key && events_[1].code == event.code;
    }
    ImGuiIO& io = ImGui::GetIO();
    io.MousePos = mouse_;
    std::ranges::copy(buttons_, io.MouseDown);
}

void InputQueue::apply(const Event& event) {
    ImGuiIO& io = ImGui::GetIO();
    const auto either = [&](int left, int right) { return io.KeysDown[left] || io.KeysDown[right]; };
    switch (event.kind) {
        case Event::Kind::move:
            // A drag goes on outside the window.
            if (event.code == 0 || std::ranges::count(buttons_, true) == 0) mouse_ = event.vector;
            break;
        case Event::Kind::button: buttons_.at(event.code) = event.action == GLFW_PRESS; break;
        case Event::Kind::wheel:
            io.MouseWheelH += event.vector.x;
            io.MouseWheel += event.vector.y;
            break;
        case Event::Kind::key:
            io.KeysDown[event.code] = event.action != GLFW_RELEASE;
            io.KeyCtrl = either(GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL);
            io.KeyShift = either(GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT);
            io.KeyAlt = either(GLFW_KEY_LEFT_ALT, GLFW_KEY_RIGHT_ALT);
            if (event.action != GLFW_RELEASE && (event.modifiers & (GLFW_MOD_ALT | GLFW_MOD_SUPER)) == 0) {
                presses.push_back({event.code, (event.modifiers & GLFW_MOD_CONTROL) != 0,
                                   (event.modifiers & GLFW_MOD_SHIFT) != 0, event.action == GLFW_REPEAT});
            }
            break;
        case Event::Kind::letter: io.AddInputCharacter(event.code); break;
        case Event::Kind::focus: gained_focus |= event.action == GLFW_TRUE; break;
        case Event::Kind::drop: dropped = event.paths; break;
        case Event::Kind::exposure: exposed = true; break;
    }
}

}  // namespace gobo::studio
