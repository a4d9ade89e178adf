#include "gl_context.hpp"

#include <algorithm>
#include <array>

namespace gobo::gl {

bool Context::is_hardware() const {
    constexpr std::array software{"llvmpipe", "softpipe", "SwiftShader", "Software", "Basic Render"};
    return std::ranges::none_of(software,
                                [&](const char* name) { return renderer_.find(name) != std::string::npos; });
}

}  // namespace gobo::gl
