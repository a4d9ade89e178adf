#include "page.hpp"

#include <utf8proc.h>

#include "text.hpp"

namespace gobo::text {

int glyph_width(char32_t glyph) {
    if (is_control(glyph)) return 0;
    if (glyph < 0x80) return 1;
    const auto code = static_cast<utf8proc_int32_t>(glyph);
    return utf8proc_codepoint_valid(code) ? utf8proc_charwidth(code) : 0;
}

}  // namespace gobo::text
