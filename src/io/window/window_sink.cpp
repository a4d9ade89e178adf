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
struct TaskQueue {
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
    SinkStatus reported;
    std::string error;
};

void serve(Viewer& viewer, TaskQueue& tasks) {
    while (true) {
        const SinkStatus reported = viewer.reported();
        std::unique_lock lock(tasks.mutex);
        tasks.reported = reported;
        if (reported.left || tasks.phase == TaskQueue::Phase::closing) return;
        if (std::exchange(tasks.phase, TaskQueue::Phase::open) == TaskQueue::Phase::opening)
            tasks.changed.notify_all();
        const std::optional<Frame> frame = std::exchange(tasks.frame, std::nullopt);
        lock.unlock();
        if (frame) viewer.show(*frame);
        viewer.wait();
    }
}

void run_window(const std::shared_ptr<TaskQueue>& tasks, Size size) {
    std::optional<Viewer> viewer;
    std::string error;
    try {
        serve(viewer.emplace(size), *tasks);
    } catch (const std::exception& caught) {
        error = caught.what();
    }
    {
        // Nobody wakes a viewer that is not open.
        const std::scoped_lock lock(tasks->mutex);
        tasks->phase = TaskQueue::Phase::closing;
    }
    viewer.reset();
    tasks->end(error);
}

/// The window has a thread of its own, so that it answers the user while no frames come.
class WindowSink final : public Sink {
public:
    ~WindowSink() override {
        if (!thread_.joinable()) return;
        std::unique_lock lock(tasks_->mutex);
        if (tasks_->phase == TaskQueue::Phase::open) {
            tasks_->phase = TaskQueue::Phase::closing;
            Viewer::wake();
        }
        // A desktop that is gone or frozen keeps the thread.
        tasks_->changed.wait_for(lock, std::chrono::seconds(2),
                                 [&] { return tasks_->phase == TaskQueue::Phase::closed; });
        const bool returns = tasks_->phase == TaskQueue::Phase::closed && tasks_->error != lost;
        lock.unlock();
        returns ? thread_.join() : thread_.detach();
    }

    int backlog() const override { return 1; }
    std::int64_t dropped() const override { return dropped_; }
    std::string describe() const override { return "window"; }

    void open(const StreamInfo& info) override {
        on_desktop_lost([tasks = tasks_] { tasks->end(lost); });
        thread_ = std::thread(run_window, tasks_, info.format.size);
        std::unique_lock lock(tasks_->mutex);
        tasks_->changed.wait(lock, [&] {
            return tasks_->phase == TaskQueue::Phase::open || tasks_->phase == TaskQueue::Phase::closed;
        });
        if (!tasks_->error.empty()) fail("{}", tasks_->error);
    }

    SinkStatus poll() override {
        const std::scoped_lock lock(tasks_->mutex);
        if (!tasks_->error.empty()) fail("{}", tasks_->error);
        return tasks_->reported;
    }

    void write(const Frame& frame) override {
        const std::scoped_lock lock(tasks_->mutex);
        if (tasks_->phase != TaskQueue::Phase::open) return;
        if (std::exchange(tasks_->frame, frame)) ++dropped_;
        Viewer::wake();
    }

private:
    static constexpr const char* lost = "the window's display has gone";

    std::shared_ptr<TaskQueue> tasks_ = std::make_shared<TaskQueue>();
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
