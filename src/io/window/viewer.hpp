#pragma once

#include <memory>
#include <optional>

#include "picture_view.hpp"
#include "sink.hpp"

struct GLFWwindow;

namespace gobo::window {

/// The window itself, and GLFW with it. All but wake() belongs to the thread that made it.
class Viewer {
public:
    explicit Viewer(Size picture);

    /// Ends a wait(). From any thread, for as long as the viewer lives.
    static void wake();

    /// Waits for the user to do something, and answers it.
    void wait();

    void show(const Frame& frame);

    SinkStatus reported() const;

private:
    struct Library {
        Library();
        ~Library();
        Library(const Library&) = delete;
        Library& operator=(const Library&) = delete;
    };

    struct Area {
        int x = 0;
        int y = 0;
        Size size;
    };

    void press(int key);
    void toggle_full_screen();
    void point(double x, double y);
    void draw();

    Library library_;
    Size picture_;
    /// The library's end destroys it.
    GLFWwindow* window_ = nullptr;
    std::optional<PictureView> view_;
    bool stale_ = true;
    /// Where to return from full screen.
    Area windowed_;
    std::optional<Pointer> pointer_;
    std::optional<SinkStatus::KeyPress> last_key_;
};

}  // namespace gobo::window
