#include <condition_variable>
#include <mutex>
#include <thread>

#include "desktop.hpp"
#include "fail.hpp"
#include "viewer.hpp"
#include "window.hpp"

namespace gobo {
namespace window {
namespace {

/// Between the sink and the window's thread, which may outlive it.
struct Mailbox {
    enum class Phase { opening, open, closing, closed };

    void end(const std::string& cause) {
        const std::scoped_lock lock(mutex);
        phase = Phase::closed;
        error = cause;
        changed.notify_all();
    }

    std::mutex mutex;
    std::condition_variable changed;
    Phase phase = Phase::opening;
    std::optional<Frame> frame;
    Audience audience;
    std::string error;
};

void serve(Viewer& viewer, Mailbox& mail) {
    while (true) {
        const Audience audience = viewer.audience();
        std::unique_lock lock(mail.mutex);
        mail.audience = audience;
        if (audience.left || mail.phase == Mailbox::Phase::closing) return;
        if (std::exchange(mail.phase, Mailbox::Phase::open) == Mailbox::Phase::opening)
            mail.changed.notify_all();
        const std::optional<Frame> frame = std::exchange(mail.frame, std::nullopt);
        lock.unlock();
        if (frame) viewer.show(*frame);
        viewer.wait();
    }
}

void run_window(const std::shared_ptr<Mailbox>& mail, Size size) {
    std::optional<Viewer> viewer;
    std::string error;
    try {
        serve(viewer.emplace(size), *mail);
    } catch (const std::exception& caught) {
        error = caught.what();
    }
    {
        // Nobody wakes a viewer that is not open.
        const std::scoped_lock lock(mail->mutex);
        mail->phase = Mailbox::Phase::closing;
    }
    viewer.reset();
    mail->end(error);
}

/// The window has a thread of its own, so that it answers the user while no frames come.
class WindowSink final : public Sink {
public:
    ~WindowSink() override {
        if (!thread_.joinable()) return;
        std::unique_lock lock(mail_->mutex);
        if (mail_->phase == Mailbox::Phase::open) {
            mail_->phase = Mailbox::Phase::closing;
            Viewer::wake();
        }
        // A desktop that is gone or frozen keeps the thread.
        mail_->changed.wait_for(lock, std::chrono::seconds(2),
                                [&] { return mail_->phase == Mailbox::Phase::closed; });
        const bool returns = mail_->phase == Mailbox::Phase::closed && mail_->error != lost;
        lock.unlock();
        returns ? thread_.join() : thread_.detach();
    }

    int backlog() const override { return 1; }
    std::int64_t dropped() const override { return dropped_; }
    std::string describe() const override { return "window"; }

    void open(const StreamInfo& info) override {
        on_desktop_lost([mail = mail_] { mail->end(lost); });
        thread_ = std::thread(run_window, mail_, info.format.size);
        std::unique_lock lock(mail_->mutex);
        mail_->changed.wait(lock, [&] {
            return mail_->phase == Mailbox::Phase::open || mail_->phase == Mailbox::Phase::closed;
        });
        if (!mail_->error.empty()) fail("{}", mail_->error);
    }

    Audience poll() override {
        const std::scoped_lock lock(mail_->mutex);
        if (!mail_->error.empty()) fail("{}", mail_->error);
        return mail_->audience;
    }

    void write(const Frame& frame) override {
        const std::scoped_lock lock(mail_->mutex);
        if (mail_->phase != Mailbox::Phase::open) return;
        if (std::exchange(mail_->frame, frame)) ++dropped_;
        Viewer::wake();
    }

private:
    static constexpr const char* lost = "the window's display has gone";

    std::shared_ptr<Mailbox> mail_ = std::make_shared<Mailbox>();
    std::thread thread_;
    std::int64_t dropped_ = 0;
};

}  // namespace
}  // namespace window

std::unique_ptr<Sink> make_window_sink() {
    if (!has_display()) fail("there is no display for a window; run Gobo on the desktop, or use -o term");
    return std::make_unique<window::WindowSink>();
}

}  // namespace gobo
