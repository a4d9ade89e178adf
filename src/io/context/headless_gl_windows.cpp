#include <array>
#include <future>
#include <thread>

#include "fail.hpp"
#include "headless_gl.hpp"
#include "win32.hpp"

namespace gobo {
namespace {

using GlContext = win32::Owner<HGLRC, wglDeleteContext>;

/// The driver gives only what is newer than OpenGL 1.1, and some mark the rest with a small number.
GLADapiproc find_function(const char* name) {
    PROC function = wglGetProcAddress(name);
    if (reinterpret_cast<std::uintptr_t>(function) + 1 <= 4)
        function = GetProcAddress(GetModuleHandleW(L"opengl32.dll"), name);
    return reinterpret_cast<GLADapiproc>(function);
}

/// WGL has no context without a window. This one is never shown, and has a thread to answer its messages:
/// a program that writes to every window would otherwise wait for the render thread.
class HiddenWindow {
public:
    HiddenWindow() {
        std::promise<HWND> made;
        std::future<HWND> window = made.get_future();
        thread_ = std::jthread(serve, std::move(made));
        window_ = window.get();
        if (window_ == nullptr) fail("cannot use OpenGL without a desktop");
    }
    ~HiddenWindow() { PostMessageW(window_, WM_QUIT, 0, 0); }
    HiddenWindow(const HiddenWindow&) = delete;
    HiddenWindow& operator=(const HiddenWindow&) = delete;

    /// It is the window's own, and needs no release.
    HDC surface() const { return GetDC(window_); }

private:
    static LRESULT CALLBACK answer(HWND window, UINT message, WPARAM first, LPARAM second) {
        return message == WM_CLOSE ? 0 : DefWindowProcW(window, message, first, second);
    }

    static void serve(std::promise<HWND> made) {
        const WNDCLASSW kind{.style = CS_OWNDC,
                             .lpfnWndProc = answer,
                             .hInstance = GetModuleHandleW(nullptr),
                             .lpszClassName = L"GoboOpenGL"};
        RegisterClassW(&kind);
        const win32::Owner<HWND, DestroyWindow> window(CreateWindowExW(
            0, kind.lpszClassName, L"", WS_POPUP, 0, 0, 1, 1, nullptr, nullptr, kind.hInstance, nullptr));
        made.set_value(window.get());
        for (MSG message{}; window && GetMessageW(&message, nullptr, 0, 0) > 0;) DispatchMessageW(&message);
    }

    std::jthread thread_;
    HWND window_ = nullptr;
};

}  // namespace

class HeadlessGl::Driver {
public:
    Driver() {
        const PIXELFORMATDESCRIPTOR wanted{.nSize = sizeof wanted,
                                           .nVersion = 1,
                                           .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL,
                                           .iPixelType = PFD_TYPE_RGBA,
                                           .cColorBits = 32};
        SetPixelFormat(surface_, ChoosePixelFormat(surface_, &wanted), &wanted);
        // Only a context of the old kind can find the function that makes the new.
        const GlContext old(wglCreateContext(surface_));
        wglMakeCurrent(surface_, old.get());
        using Create = HGLRC(WINAPI*)(HDC, HGLRC, const int*);
        if (const auto create = reinterpret_cast<Create>(find_function("wglCreateContextAttribsARB"))) {
            constexpr int major = 0x2091;
            constexpr int minor = 0x2092;
            constexpr int profile = 0x9126;
            for (const int wanted_major : {4, 3}) {
                const std::array version{major, wanted_major, minor, 3, profile, 1, 0};
                if (!own_) own_.reset(create(surface_, nullptr, version.data()));
            }
        }
        if (wglMakeCurrent(surface_, own_.get()) == FALSE || !own_)
            fail("no driver here offers OpenGL 3.3; install the graphics card's own driver");
    }

    ~Driver() { wglMakeCurrent(nullptr, nullptr); }
    Driver(const Driver&) = delete;
    Driver& operator=(const Driver&) = delete;

private:
    HiddenWindow window_;
    HDC surface_ = window_.surface();
    GlContext own_;
};

HeadlessGl::HeadlessGl() : driver_(std::make_unique<Driver>()), context_(find_function) {}

HeadlessGl::~HeadlessGl() = default;

bool has_gpu_device() {
    return true;
}

}  // namespace gobo
