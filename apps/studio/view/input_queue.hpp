#pragma once

#include <imgui.h>

#include <array>
#include <deque>
#include <set>
#include <string>
#include <vector>

struct GLFWwindow;

namespace gobo::studio {

struct KeyPress {
    /// GLFW's. A letter is the one printed on the key.
    int key = 0;
    bool control = false;
    bool shift = false;
    bool repeat = false;
};

/// Hands a window's events to ImGui. That looks at the keys and buttons once a frame, and would miss a quick
/// press on a slow machine; so this gives it one change at a time.
class InputQueue {
public:
    /// Takes the window's user pointer.
    explicit InputQueue(GLFWwindow* window);
    InputQueue(const InputQueue&) = delete;
    InputQueue& operator=(const InputQueue&) = delete;

    /// Whether there is anything to feed, or the window needs drawing for some other reason.
    bool has_news() const { return !events_.empty() || settling_ > 0; }

    /// Just before ImGui::NewFrame(). GLFW gives the mouse in the desktop's units.
    void feed(float pixels_a_unit);

    // What has come with this frame.
    std::vector<KeyPress> presses;
    std::vector<std::string> dropped;
    bool gained_focus = false;
    /// The window has lost its pixels.
    bool exposed = false;

private:
    struct Event {
        enum class Kind { move, button, wheel, key, letter, focus, drop, exposure };

        Kind kind = Kind::exposure;
        int code = 0;
        /// GLFW's action, or whether the focus is gained.
        int action = 0;
        int modifiers = 0;
        int scan_code = 0;
        ImVec2 vector;
        std::vector<std::string> paths;
    };

    static void push(GLFWwindow* window, Event event);
    void apply(const Event& event);
    void report_mouse(ImVec2 at) const;
    void report_key(const Event& event);

    GLFWwindow* window_;
    std::set<int> held_;
    std::deque<Event> events_;
    /// Frames for which typing still waits.
    int settling_ = 0;
    ImVec2 mouse_{-FLT_MAX, -FLT_MAX};
    std::array<bool, ImGuiMouseButton_COUNT> buttons_{};
};

}  // namespace gobo::studio
