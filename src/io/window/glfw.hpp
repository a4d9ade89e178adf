#pragma once

#include <GLFW/glfw3.h>

#include <string>

namespace gobo::window {

/// GLFW's keys are places on a US keyboard. This gives the key of the Latin letter that is printed there, if
/// one is.
inline int printed_key(int key) {
    const char* name = glfwGetKeyName(key, 0);
    const bool latin = name != nullptr && name[0] >= 'a' && name[0] <= 'z';
    return latin ? GLFW_KEY_A + name[0] - 'a' : key;
}

/// For the current context. Wayland never tears, and would make a hidden window wait for ever.
inline void wait_for_vertical_blank() {
#ifdef GLFW_PLATFORM_WAYLAND
    if (glfwGetPlatform() == GLFW_PLATFORM_WAYLAND) return glfwSwapInterval(0);
#endif
    glfwSwapInterval(1);
}

inline std::string last_error() {
    const char* text = nullptr;
    glfwGetError(&text);
    return text != nullptr ? text : "no cause given";
}

}  // namespace gobo::window
