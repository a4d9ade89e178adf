#include <xcb/randr.h>
#include <xcb/shm.h>
#include <xcb/xcb.h>
#include <xcb/xfixes.h>

#include <algorithm>
#include <cstdlib>

#include "fail.hpp"
#include "grabber.hpp"
#include "host_library.hpp"
#include "mapping.hpp"
#include "owner.hpp"

namespace gobo {
namespace {

template <class Reply>
auto owned(Reply* reply) {
    return std::unique_ptr<Reply, decltype(&std::free)>(reply, std::free);
}

/// XCB, and not Xlib, which ends the process when the server goes.
class Display {
public:
    Display() {
        if (!load_host_library("libxcb-randr.so.0", "xcb_randr_get_monitors") ||
            !load_host_library("libxcb-shm.so.0", "xcb_shm_attach_fd") ||
            !load_host_library("libxcb-xfixes.so.0", "xcb_xfixes_query_version"))
            fail("screen needs XCB's libraries for RandR, SHM and XFixes; install them");
        int number = 0;
        connection_.reset(xcb_connect(nullptr, &number));
        if (xcb_connection_has_error(get()) != 0)
            fail("there is no X11 display to capture; run Gobo on the desktop, or set DISPLAY");
        xcb_screen_iterator_t screens = xcb_setup_roots_iterator(xcb_get_setup(get()));
        for (; number > 0; --number) xcb_screen_next(&screens);
        root_ = screens.data->root;
        if (screens.data->root_depth != 24 && screens.data->root_depth != 32) {
            fail("the screen has {}-bit colour; Gobo captures 24-bit colour", screens.data->root_depth);
        }
        for (const std::string_view name : {"MIT-SHM", "RANDR", "XFIXES"}) {
            const auto about = owned(xcb_query_extension_reply(
                get(), xcb_query_extension(get(), name.size(), name.data()), nullptr));
            if (!about || about->present == 0)
                fail("this X server lacks MIT-SHM, RandR or XFixes; capture a local desktop");
        }
        // An extension may be used only once its version has been asked.
        owned(xcb_xfixes_query_version_reply(get(), xcb_xfixes_query_version(get(), 4, 0), nullptr));
        owned(xcb_randr_query_version_reply(get(), xcb_randr_query_version(get(), 1, 5), nullptr));
    }

    xcb_connection_t* get() const { return connection_.get(); }
    xcb_window_t root() const { return root_; }

    std::vector<Monitor> monitors() const {
        const auto whole = owned(xcb_get_geometry_reply(get(), xcb_get_geometry(get(), root_), nullptr));
        if (!whole) fail("the X11 display has gone");
        std::vector<Monitor> found;
        if (const auto list = owned(
                xcb_randr_get_monitors_reply(get(), xcb_randr_get_monitors(get(), root_, 1), nullptr))) {
            for (auto at = xcb_randr_get_monitors_monitors_iterator(list.get()); at.rem > 0;
                 xcb_randr_monitor_info_next(&at)) {
                const int x = std::max<int>(at.data->x, 0);
                const int y = std::max<int>(at.data->y, 0);
                const Size size{std::min<int>(at.data->width, whole->width - x),
                                std::min<int>(at.data->height, whole->height - y)};
                if (size.width < 1 || size.height < 1) continue;
                found.insert(at.data->primary != 0 ? found.begin() : found.end(),
                             {name_of(at.data->name), x, y, size});
            }
        }
        found.push_back({"all", 0, 0, {whole->width, whole->height}});
        return found;
    }

private:
    std::string name_of(xcb_atom_t atom) const {
        const auto reply = owned(xcb_get_atom_name_reply(get(), xcb_get_atom_name(get(), atom), nullptr));
        return reply ? std::string(xcb_get_atom_name_name(reply.get()), reply->name_len) : "";
    }

    Owner<xcb_connection_t, xcb_disconnect> connection_;
    xcb_window_t root_ = 0;
};

class X11Grabber final : public Grabber {
public:
    std::vector<Monitor> monitors() const override { return display_.monitors(); }

    std::span<const std::uint8_t> grab(const Monitor& monitor) override {
        if (std::exchange(monitor_, monitor).size != monitor.size) share_memory();
        xcb_connection_t* x = display_.get();
        const auto request =
            xcb_shm_get_image(x, display_.root(), monitor_.x, monitor_.y, monitor_.size.width,
                              monitor_.size.height, ~0U, XCB_IMAGE_FORMAT_Z_PIXMAP, segment_, 0);
        if (!owned(xcb_shm_get_image_reply(x, request, nullptr)))
            fail("the X server will not give a picture of the screen");
        draw_pointer();
        return pixels_->bytes();
    }

private:
    void share_memory() {
        const std::size_t bytes = std::size_t{4} * monitor_.size.width * monitor_.size.height;
        const Descriptor memory(memfd_create("gobo-screen", MFD_CLOEXEC));
        if (!memory || ftruncate(memory.get(), static_cast<off_t>(bytes)) != 0) {
            fail("cannot make a buffer for the screen: {}", errno_text());
        }
        xcb_connection_t* x = display_.get();
        if (pixels_) xcb_shm_detach(x, segment_);
        pixels_.emplace(memory.get(), bytes);
        // XCB closes the descriptor that it sends.
        if (owned(xcb_request_check(x, xcb_shm_attach_fd_checked(x, segment_, dup(memory.get()), 0))) ||
            xcb_connection_has_error(x) != 0) {
            fail("the X server cannot share memory with Gobo; capture a local desktop");
        }
    }

    /// Its pixels are ARGB words, premultiplied.
    void draw_pointer() const {
        xcb_connection_t* connection = display_.get();
        const auto cursor = owned(
            xcb_xfixes_get_cursor_image_reply(connection, xcb_xfixes_get_cursor_image(connection), nullptr));
        if (!cursor) return;
        const std::uint32_t* image = xcb_xfixes_get_cursor_image_cursor_image(cursor.get());
        const int left = cursor->x - cursor->xhot - monitor_.x;
        const int top = cursor->y - cursor->yhot - monitor_.y;
        for (int y = std::max(top, 0); y < std::min(top + cursor->height, monitor_.size.height); ++y) {
            for (int x = std::max(left, 0); x < std::min(left + cursor->width, monitor_.size.width); ++x) {
                const std::uint32_t over = image[(y - top) * cursor->width + x - left];
                std::uint8_t* under = &pixels_->bytes()[4 * (y * monitor_.size.width + x)];
                for (int channel = 0; channel < 3; ++channel) {
                    under[channel] = std::min(255U, (over >> 8 * channel & 255) +
                                                        (under[channel] * (255 - (over >> 24)) + 127) / 255);
                }
            }
        }
    }

    Display display_;
    xcb_shm_seg_t segment_ = xcb_generate_id(display_.get());
    Monitor monitor_;
    std::optional<Mapping> pixels_;
};

}  // namespace

std::unique_ptr<Grabber> Grabber::open() {
    return std::make_unique<X11Grabber>();
}

}  // namespace gobo
