#pragma once

#include <string>
#include <string_view>

#include "page.hpp"

namespace gobo::text {

/// Makes `out` the page as lines that each end with the colours reset, and move the cursor no other way.
void encode_ansi(const Page& page, std::string& out);

/// Keeps a screen up to date in few bytes. It must be the only writer, and auto-wrap must be off.
class ScreenPainter {
public:
    /// What turns the last page into this one, centred on a screen that it fits; empty if they look the
    /// same. The bytes last until the next call.
    std::string_view paint(const Page& page, Size screen);

private:
    Size screen_;
    Page shown_;
    /// The colours that the terminal is writing in.
    Tile pen_;
    std::string bytes_;
};

}  // namespace gobo::text
