#include "headless_gl.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "fail.hpp"

namespace gobo {
namespace {

constexpr const char* remedy = "install it with: sudo apt install libegl1 libegl-mesa0 libgl1-mesa-dri";

/// The library stays loaded for good: drivers leave threads and exit handlers behind them.
PFNEGLGETPROCADDRESSPROC loader() {
    static void* const library = dlopen("libEGL.so.1", RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) fail("OpenGL is not installed; {}", remedy);
    return reinterpret_cast<PFNEGLGETPROCADDRESSPROC>(dlsym(library, "eglGetProcAddress"));
}

template <class Function>
Function find(const char* name) {
    const auto function = loader()(name);
    if (function == nullptr) fail("this system's EGL has no {}; {}", name, remedy);
    return reinterpret_cast<Function>(function);
}

#define GOBO_EGL(name) find<decltype(&(name))>(#name)

bool lists(const char* extensions, std::string_view name) {
    return extensions != nullptr && std::string_view(extensions).find(name) != std::string_view::npos;
}

/// The displays worth trying, best first: GPUs, then Mesa's own choice, then software.
std::vector<EGLDisplay> displays() {
    const char* extensions = GOBO_EGL(eglQueryString)(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    std::vector<EGLDisplay> found;
    std::ptrdiff_t gpus = 0;
    if (lists(extensions, "EGL_EXT_platform_device")) {
        std::array<EGLDeviceEXT, 16> devices{};
        EGLint count = 0;
        find<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT")(devices.size(), devices.data(), &count);
        const auto describe = find<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
        for (EGLint i = 0; i < count; ++i) {
            const bool software = lists(describe(devices.at(i), EGL_EXTENSIONS), "EGL_MESA_device_software");
            found.insert(software ? found.end() : found.begin() + gpus++,
                         GOBO_EGL(eglGetPlatformDisplay)(EGL_PLATFORM_DEVICE_EXT, devices.at(i), nullptr));
        }
    }
    if (lists(extensions, "EGL_MESA_platform_surfaceless")) {
        found.insert(found.begin() + gpus,
                     GOBO_EGL(eglGetPlatformDisplay)(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
    }
    return found;
}

}  // namespace

/// The display is left initialised: EGL has one for the whole process, and other contexts may be using it.
class HeadlessGl::Driver {
public:
    Driver() {
        if (std::ranges::none_of(displays(), [&](EGLDisplay display) {
                return try_display(display, 4) || try_display(display, 3);
            })) {
            fail("no driver here offers OpenGL 3.3; {}", remedy);
        }
    }

    ~Driver() {
        make_current_(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        destroy_(display_, context_);
        release_thread_();
    }

    Driver(const Driver&) = delete;
    Driver& operator=(const Driver&) = delete;

private:
    /// For OpenGL `major`.3.
    bool try_display(EGLDisplay display, int major) {
        const std::array<EGLint, 7> version{EGL_CONTEXT_MAJOR_VERSION,
                                            major,
                                            EGL_CONTEXT_MINOR_VERSION,
                                            3,
                                            EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                            EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                            EGL_NONE};
        constexpr std::array<EGLint, 5> wanted{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                               EGL_OPENGL_BIT, EGL_NONE};
        EGLConfig config = nullptr;
        EGLint configs = 0;
        if (!GOBO_EGL(eglInitialize)(display, nullptr, nullptr) || !GOBO_EGL(eglBindAPI)(EGL_OPENGL_API) ||
            !GOBO_EGL(eglChooseConfig)(display, wanted.data(), &config, 1, &configs) || configs == 0) {
            return false;
        }
        display_ = display;
        context_ = GOBO_EGL(eglCreateContext)(display, config, EGL_NO_CONTEXT, version.data());
        if (context_ == EGL_NO_CONTEXT) return false;
        if (make_current_(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context_)) return true;
        destroy_(display, context_);
        return false;
    }

    PFNEGLMAKECURRENTPROC make_current_ = GOBO_EGL(eglMakeCurrent);
    PFNEGLDESTROYCONTEXTPROC destroy_ = GOBO_EGL(eglDestroyContext);
    PFNEGLRELEASETHREADPROC release_thread_ = GOBO_EGL(eglReleaseThread);
    EGLDisplay display_ = EGL_NO_DISPLAY;
    EGLContext context_ = EGL_NO_CONTEXT;
};

HeadlessGl::HeadlessGl() : driver_(std::make_unique<Driver>()), context_(loader()) {}

HeadlessGl::~HeadlessGl() = default;

// The first two of the kernel's render nodes; NVIDIA's own; and WSL's.
bool has_gpu_device() {
    constexpr std::array nodes{"/dev/dri/renderD128", "/dev/dri/renderD129", "/dev/nvidiactl", "/dev/dxg"};
    return std::ranges::any_of(nodes, [](const char* node) { return access(node, R_OK | W_OK) == 0; });
}

}  // namespace gobo
