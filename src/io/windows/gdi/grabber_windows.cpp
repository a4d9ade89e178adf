#include <utility>

#include "fail.hpp"
#include "grabber.hpp"
#include "win32.hpp"

namespace gobo {
namespace {

using win32::Owner;

BOOL CALLBACK add_monitor(HMONITOR handle, HDC /*context*/, RECT* /*area*/, LPARAM list) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Windows passes it as an integer.
    auto& found = *reinterpret_cast<std::vector<Monitor>*>(list);
    MONITORINFOEXW about{};
    about.cbSize = sizeof about;
    if (GetMonitorInfoW(handle, &about) == FALSE) return TRUE;
    const auto [left, top, right, bottom] = about.rcMonitor;
    const std::string name = win32::narrow(about.szDevice);
    found.insert((about.dwFlags & MONITORINFOF_PRIMARY) != 0 ? found.begin() : found.end(),
                 {name.substr(name.rfind('\\') + 1), left, top, {right - left, bottom - top}});
    return TRUE;
}

/// GDI, which works on every driver and over Remote Desktop. The manifest makes its pixels the real ones.
class GdiGrabber final : public Grabber {
public:
    std::vector<Monitor> monitors() const override {
        std::vector<Monitor> found;
        EnumDisplayMonitors(nullptr, nullptr, add_monitor, reinterpret_cast<LPARAM>(&found));
        found.push_back({"all",
                         GetSystemMetrics(SM_XVIRTUALSCREEN),
                         GetSystemMetrics(SM_YVIRTUALSCREEN),
                         {GetSystemMetrics(SM_CXVIRTUALSCREEN), GetSystemMetrics(SM_CYVIRTUALSCREEN)}});
        return found;
    }

    std::span<const std::uint8_t> grab(const Monitor& monitor) override {
        if (size_ != monitor.size) make_bitmap(monitor.size);
        const Owner<HDC, release_screen> screen(GetDC(nullptr));
        if (BitBlt(canvas_.get(), 0, 0, size_.width, size_.height, screen.get(), monitor.x, monitor.y,
                   SRCCOPY) == FALSE)
            fail("Windows will not give a picture of the screen, which may be locked");
        draw_pointer(monitor);
        GdiFlush();
        return {pixels_, std::size_t{4} * size_.width * size_.height};
    }

private:
    static void release_screen(HDC screen) { ReleaseDC(nullptr, screen); }

    void make_bitmap(Size size) {
        // A negative height puts row 0 at the top.
        const BITMAPINFO format{{sizeof(BITMAPINFOHEADER), size.width, -size.height, 1, 32, BI_RGB}};
        void* pixels = nullptr;
        Owner<HBITMAP, DeleteObject> bitmap(
            CreateDIBSection(nullptr, &format, DIB_RGB_COLORS, &pixels, nullptr, 0));
        if (!bitmap || !canvas_) fail("cannot make a buffer for the screen: {}", win32::error_text());
        SelectObject(canvas_.get(), bitmap.get());
        bitmap_ = std::move(bitmap);
        pixels_ = static_cast<std::uint8_t*>(pixels);
        size_ = size;
    }

    void draw_pointer(const Monitor& monitor) const {
        CURSORINFO pointer{.cbSize = sizeof pointer};
        ICONINFO shape{};
        if (GetCursorInfo(&pointer) == FALSE || pointer.flags != CURSOR_SHOWING ||
            GetIconInfo(pointer.hCursor, &shape) == FALSE) {
            return;
        }
        const Owner<HBITMAP, DeleteObject> mask(shape.hbmMask);
        const Owner<HBITMAP, DeleteObject> color(shape.hbmColor);
        DrawIconEx(canvas_.get(), pointer.ptScreenPos.x - static_cast<int>(shape.xHotspot) - monitor.x,
                   pointer.ptScreenPos.y - static_cast<int>(shape.yHotspot) - monitor.y, pointer.hCursor, 0,
                   0, 0, nullptr, DI_NORMAL);
    }

    // The canvas goes first, since a bitmap cannot be deleted while one holds it.
    Owner<HBITMAP, DeleteObject> bitmap_;
    Owner<HDC, DeleteDC> canvas_{CreateCompatibleDC(nullptr)};
    std::uint8_t* pixels_ = nullptr;
    Size size_;
};

}  // namespace

std::optional<Input> screen_cast_input(const SourceOptions& /*options*/) {
    return std::nullopt;
}

std::unique_ptr<Grabber> Grabber::open() {
    return std::make_unique<GdiGrabber>();
}

}  // namespace gobo
