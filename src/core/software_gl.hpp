#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace gobo {

/// Whether the OpenGL renderer of this name runs on the CPU.
inline bool is_software_renderer(std::string_view name) {
    constexpr std::array marks{"llvmpipe", "softpipe", "SwiftShader", "Software", "Basic Render"};
    return std::ranges::any_of(marks,
                               [&](const char* mark) { return name.find(mark) != std::string_view::npos; });
}

}  // namespace gobo
