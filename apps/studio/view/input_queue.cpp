#include "input_queue.hpp"

#include <backends/imgui_impl_glfw.h>

#include <algorithm>

#include "glfw.hpp"
#include "rect.hpp"

namespace gobo::studio {

void InputQueue::push(GLFWwindow* window, Event event) {
    static_cast<InputQueue*>(glfwGetWindowUserPointer(window))->events_.push_back(std::move(event));
}

InputQueue::InputQueue(GLFWwindow* window) : window_(window) {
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
    glfwSetKeyCallback(window, [](GLFWwindow* in, int which, int scan, int action, int modifiers) {
        if (which != GLFW_KEY_UNKNOWN) push(in, {key, which, action, modifiers, scan});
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

void InputQueue::feed(float pixels_a_unit) {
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
    report_mouse(mouse_.x > -FLT_MAX ? mouse_ * pixels_a_unit : mouse_);
}

// Dear ImGui 1.87 took events in the place of fields. Its back end asks GLFW for the state of this moment,
// and these overrule it with that of the event.
#if IMGUI_VERSION_NUM >= 18700
void InputQueue::report_mouse(ImVec2 at) const {
    ImGuiIO& io = ImGui::GetIO();
    io.ConfigInputTrickleEventQueue = false;
    io.AddMousePosEvent(at.x, at.y);
    for (int i = 0; i < std::ssize(buttons_); ++i) io.AddMouseButtonEvent(i, buttons_.at(i));
}

void InputQueue::report_key(const Event& event) {
    ImGui_ImplGlfw_KeyCallback(window_, event.code, event.scan_code, event.action, event.modifiers);
    event.action == GLFW_RELEASE ? void(held_.erase(event.code)) : void(held_.insert(event.code));
    const auto either = [&](int left, int right) { return held_.contains(left) || held_.contains(right); };
    ImGuiIO& io = ImGui::GetIO();
    io.AddKeyEvent(ImGuiMod_Ctrl, either(GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL));
    io.AddKeyEvent(ImGuiMod_Shift, either(GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT));
    io.AddKeyEvent(ImGuiMod_Alt, either(GLFW_KEY_LEFT_ALT, GLFW_KEY_RIGHT_ALT));
}
#else
void InputQueue::report_mouse(ImVec2 at) const {
    ImGuiIO& io = ImGui::GetIO();
    io.MousePos = at;
    std::ranges::copy(buttons_, io.MouseDown);
}

void InputQueue::report_key(const Event& event) {
    ImGui_ImplGlfw_KeyCallback(window_, window::printed_key(event.code), event.scan_code, event.action,
                               event.modifiers);
}
#endif

void InputQueue::apply(const Event& event) {
    switch (event.kind) {
        case Event::Kind::move:
            // A drag goes on outside the window.
            if (event.code == 0 || std::ranges::count(buttons_, true) == 0) mouse_ = event.vector;
            break;
        case Event::Kind::button: buttons_.at(event.code) = event.action == GLFW_PRESS; break;
        case Event::Kind::wheel:
            ImGui_ImplGlfw_ScrollCallback(window_, event.vector.x, event.vector.y);
            break;
        case Event::Kind::key:
            report_key(event);
            if (event.action != GLFW_RELEASE && (event.modifiers & (GLFW_MOD_ALT | GLFW_MOD_SUPER)) == 0) {
                presses.push_back({window::printed_key(event.code), (event.modifiers & GLFW_MOD_CONTROL) != 0,
                                   (event.modifiers & GLFW_MOD_SHIFT) != 0, event.action == GLFW_REPEAT});
            }
            break;
        case Event::Kind::letter: ImGui::GetIO().AddInputCharacter(event.code); break;
        case Event::Kind::focus: gained_focus |= event.action == GLFW_TRUE; break;
        case Event::Kind::drop: dropped = event.paths; break;
        case Event::Kind::exposure: exposed = true; break;
    }
}

}  // namespace gobo::studio
