#include "studio_window.hpp"

#include <cstdlib>

#include "app_window.hpp"
#include "desktop.hpp"
#include "ui.hpp"

namespace gobo::studio {
namespace {

/// When to draw: only if there is something new to show.
class RedrawTimer {
public:
    /// ImGui shows what an event has done a frame or two later, and a tip once the mouse has rested.
    void touched() {
        owed_ = 3;
        tip_time_ = Clock::now() + to_clock(from_seconds(tip_delay + 0.05));
    }

    /// A new picture needs one frame. Any other change may move things, and needs another.
    void changed(bool is_picture) {
        is_picture ? void(has_picture_ = true) : void(owed_ = std::max(owed_, 2));
    }

    /// Seconds until the next frame, if one is wanted.
    std::optional<double> wait() const {
        if (owed_ > 0) return 0;
        if (!has_picture_ && !tip_time_) return std::nullopt;
        return std::max(
            std::chrono::duration<double>((has_picture_ ? rested_ : *tip_time_) - Clock::now()).count(), 0.0);
    }

    /// Without a GPU, the preview gives way to the outputs: it draws for half of the time at most.
    void drawn(Clock::time_point began, bool in_software) {
        const Clock::time_point now = Clock::now();
        rested_ = in_software ? now + (now - began) : now;
        has_picture_ = false;
        owed_ = std::max(owed_ - 1, 0);
        if (!tip_time_ || began < *tip_time_) return;
        tip_time_.reset();
        owed_ = 2;
    }

private:
    int owed_ = 3;
    bool has_picture_ = false;
    Clock::time_point rested_;
    std::optional<Clock::time_point> tip_time_;
};

void run_window(AppWindow& app, Studio& studio, const StopFlag& stop) {
    constexpr double longest_wait = 0.2;
    Ui ui{studio,
          app.input(),
          app.compositor(),
          {studio.notices, AppWindow::wake},
          Textures(app.compositor()),
          Preview(AppWindow::gl_loader())};
    app.show(studio.window.size);
    RedrawTimer redraw;
    while (!stop && !ui.done) {
        const bool minimised = app.is_minimised();
        app.wait(minimised ? longest_wait : std::min(redraw.wait().value_or(longest_wait), longest_wait));
        for (const int key : ui.projector.update()) ui.act([&] { handle_key(ui, {key}); });
        if (app.take_close_request()) ask_to_quit(ui);
        if (ui.dialogs.update() || app.input().has_news()) redraw.touched();
        const std::int64_t picture = studio.status().serial;
        if (studio.update()) redraw.changed(!studio.player.is_paused() && studio.status().serial != picture);
        if (minimised || redraw.wait() != 0) continue;

        const Clock::time_point began = Clock::now();
        app.begin_frame(studio.window.zoom);
        draw_layout(ui);
        app.end_frame();
        redraw.drawn(began, app.compositor().is_software());
        studio.window.size = app.size();
    }
    // Finishing the outputs may take a moment.
    app.hide();
}

}  // namespace

void run_studio(const Launch& launch, const StopFlag& stop) {
    std::atomic<bool> has_desktop = true;
    AppWindow app;
    std::optional<Studio> studio(std::in_place, launch, [&] {
        if (has_desktop) AppWindow::wake();
    });
    // There is no way back into the window system, but a recording is finished and the state is kept.
    window::on_desktop_lost([&] {
        if (!has_desktop.exchange(false)) return;
        studio.reset();
        std::fputs("gobo: the connection to the desktop is lost\n", stderr);
        std::_Exit(1);
    });
    run_window(app, *studio, stop);
}

}  // namespace gobo::studio
