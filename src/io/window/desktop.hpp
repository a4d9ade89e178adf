#pragma once

#include <functional>

namespace gobo::window {

/// If the connection to the desktop breaks, the thread that finds out calls `lost` and then sleeps for
/// ever. The window system would otherwise end the process, and every other output with it.
void on_desktop_lost(std::function<void()> lost);

/// What gives windows their OpenGL.
const char* opengl_remedy();

}  // namespace gobo::window
