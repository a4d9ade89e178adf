#include "app_window.hpp"

#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>

#include <algorithm>
#include <cmath>

#include "desktop.hpp"
#include "fail.hpp"
#include "fonts.hpp"
#include "glfw.hpp"
#include "theme.hpp"

namespace gobo::studio {
namespace {

Size scaled(Size size, double by) {
    return {static_cast<int>(std::lround(size.width * by)), static_cast<int>(std::lround(size.height * by))};
}

}  // namespace

AppWindow::Library::Library() {
    if (!window::start_glfw())
        fail("cannot open the studio's window ({}); run it on the desktop, or use gobo run",
             window::last_error());
}

AppWindow::Library::~Library() {
    glfwTerminate();
}

AppWindow::AppWindow() {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "Gobo");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "gobo");
#ifdef GLFW_WAYLAND_APP_ID
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "gobo");
#endif
    window_ = glfwCreateWindow(least_size.width, least_size.height, "Gobo Studio", nullptr, nullptr);
    if (window_ == nullptr)
        fail("cannot open the studio's window ({}); it needs OpenGL 3.3: {}", window::last_error(),
             window::opengl_remedy());
    glfwMakeContextCurrent(window_);
    window::wait_for_vertical_blank();
    gladLoadGLContext(&gl_, gl_loader());
    compositor_.emplace(gl_);

    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    // A blinking cursor would keep the window drawing.
    io.ConfigInputTextCursorBlink = false;
    io.ConfigDragClickToInputText = true;
    ImGui_ImplGlfw_InitForOpenGL(window_, false);
    ImGui_ImplOpenGL3_Init("#version 330 core");
    input_.emplace(window_);
}

AppWindow::~AppWindow() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
    glfwDestroyWindow(window_);
}

GLADloadfunc AppWindow::gl_loader() {
    return glfwGetProcAddress;
}

void AppWindow::wake() {
    glfwPostEmptyEvent();
}

float AppWindow::screen_scale() const {
    float scale = 1;
    glfwGetWindowContentScale(window_, &scale, nullptr);
    return std::clamp(scale, 1.0F, 4.0F);
}

float AppWindow::pixels_a_unit() const {
    int units = 0;
    int pixels = 0;
    glfwGetWindowSize(window_, &units, nullptr);
    glfwGetFramebufferSize(window_, &pixels, nullptr);
    return units > 0 && pixels > 0 ? static_cast<float>(pixels) / static_cast<float>(units) : 1;
}

void AppWindow::show(Size size) {
    size = scaled(size, screen_scale() / pixels_a_unit());
    glfwSetWindowSizeLimits(window_, least_size.width, least_size.height, GLFW_DONT_CARE, GLFW_DONT_CARE);
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
        // Windows leaves a window where it was made, even if it then reaches past the screen.
        int x = 0, y = 0, left = 0, top = 0, right = 0, bottom = 0;
        Size room;
        glfwGetMonitorWorkarea(monitor, &x, &y, &room.width, &room.height);
        glfwGetWindowFrameSize(window_, &left, &top, &right, &bottom);
        room = {room.width - left - right, room.height - top - bottom};
        size = {std::min(size.width, room.width), std::min(size.height, room.height)};
        glfwSetWindowPos(window_, x + left + (room.width - size.width) / 2,
                         y + top + (room.height - size.height) / 2);
    }
    glfwSetWindowSize(window_, std::max(size.width, least_size.width),
                      std::max(size.height, least_size.height));
    glfwShowWindow(window_);
}

void AppWindow::hide() {
    glfwHideWindow(window_);
}

Size AppWindow::size() const {
    Size size;
    glfwGetWindowSize(window_, &size.width, &size.height);
    return scaled(size, pixels_a_unit() / screen_scale());
}

void AppWindow::wait(double seconds) {
    seconds > 0 ? glfwWaitEventsTimeout(seconds) : glfwPollEvents();
}

bool AppWindow::is_minimised() const {
    return glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_TRUE;
}

bool AppWindow::take_close_request() {
    if (glfwWindowShouldClose(window_) == GLFW_FALSE) return false;
    glfwSetWindowShouldClose(window_, GLFW_FALSE);
    // The question that may follow must be seen.
    if (is_minimised()) glfwRestoreWindow(window_);
    return true;
}

void AppWindow::begin_frame(double zoom) {
    Size size;
    glfwGetFramebufferSize(window_, &size.width, &size.height);
    // The layout needs its least size, so a small window on a dense screen is drawn smaller, in steps.
    const double most = std::min(1.0 * size.width / least_size.width, 1.0 * size.height / least_size.height);
    const auto scale =
        static_cast<float>(std::min(screen_scale() * zoom, std::max(std::floor(most * 8) / 8, 0.5)));
    if (std::exchange(scale_, scale) != scale) apply_theme(scale);
    const bool had_fonts = ImGui::GetIO().Fonts->TexID != ImTextureID{};
    if (refresh_fonts(scale) && had_fonts) {
        ImGui_ImplOpenGL3_DestroyFontsTexture();
        ImGui_ImplOpenGL3_CreateFontsTexture();
        compositor_->invalidate_all();
    }
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    // The layout is in pixels, so that the preview and the fonts are sharp.
    ImGui::GetIO().DisplaySize = {static_cast<float>(size.width), static_cast<float>(size.height)};
    ImGui::GetIO().DisplayFramebufferScale = {1, 1};
    input_->feed(pixels_a_unit());
    ImGui::NewFrame();
}

void AppWindow::end_frame() {
    ImGui::Render();
    if (!compositor_->paint(*ImGui::GetDrawData()) && !input_->exposed) return;
    compositor_->copy_to_window();
    glfwSwapBuffers(window_);
}

}  // namespace gobo::studio
