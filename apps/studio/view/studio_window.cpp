#include "studio_window.hpp"

#include <cstdlib>

#include "desktop.hpp"
#include "shell.hpp"
#include "ui.hpp"

namespace gobo::studio {
namespace {

/// When to draw: only if there is something new to show.
class Pace {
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

void run_window(Shell& shell, Studio& studio, const StopFlag& stop) {
    constexpr double longest_wait = 0.2;
    Ui ui{studio,
          shell.input(),
          shell.surface(),
          {studio.notices, Shell::wake},
          Textures(shell.surface()),
          Preview(Shell::gl_loader())};
    shell.show(studio.window.size);
    Pace pace;
    while (!stop && !ui.done) {
        const bool minimised = shell.is_minimised();
        shell.wait(minimised ? longest_wait : std::min(pace.wait().value_or(longest_wait), longest_wait));
        if (shell.take_close_request()) ask_to_quit(ui);
        if (ui.dialogs.update() || shell.input().has_news()) pace.touched();
        const std::int64_t picture = studio.monitoring().serial;
        if (studio.update())
            pace.changed(!studio.player.is_paused() && studio.monitoring().serial != picture);
        if (minimised || pace.wait() != 0) continue;

        const Clock::time_point began = Clock::now();
        shell.begin_frame(studio.window.zoom);
        draw_layout(ui);
        shell.end_frame();
        pace.drawn(began, shell.surface().is_software());
        studio.window.size = shell.size();
    }
    // Finishing the outputs may take a moment.
    shell.hide();
}

}  // namespace

void run_studio(const Launch& launch, const StopFlag& stop) {
    std::atomic<bool> has_desktop = true;
    Shell shell;
    std::optional<Studio> studio(std::in_place, launch, [&] {
        if (has_desktop) Shell::wake();
    });
    // There is no way back into the window system, but a recording is finished and the state is kept.
    window::on_desktop_lost([&] {
        if (!has_desktop.exchange(false)) return;
        studio.reset();
        std::fputs("gobo: the connection to the desktop is lost\n", stderr);
        std::_Exit(1);
    });
    run_window(shell, *studio, stop);
}

}  // namespace gobo::studio
