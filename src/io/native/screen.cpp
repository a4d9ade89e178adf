#include "screen.hpp"

#include "clock.hpp"
#include "fail.hpp"
#include "grabber.hpp"
#include "raw_video.hpp"
#include "text.hpp"

namespace gobo {
namespace {

Monitor find_monitor(const Grabber& grabber, const std::string& name) {
    std::vector<std::string> names;
    for (const Monitor& monitor : grabber.monitors()) {
        if (name.empty() || lower_case(monitor.name) == lower_case(name)) return monitor;
        names.push_back(monitor.name);
    }
    fail("there is no monitor '{}'; {}", name, suggest(name, names));
}

class Screen final : public Source {
public:
    Screen(std::string name, const SourceOptions& options, const StopFlag& stop)
        : name_(std::move(name)), options_(options), stop_(stop) {
        follow_monitor();
        info_ = {.format = reader_->format(), .rate = options.rate.value_or(Rate{})};
    }

    const StreamInfo& info() const override { return info_; }

    std::string describe() const override {
        return fmt::format("monitor {}, {}x{}", monitor_.name, monitor_.size.width, monitor_.size.height);
    }

    std::optional<Item> read() override {
        if (!began_) began_ = Clock::now();
        next_ = std::max(next_ + 1, info_.rate.frame_at(from_clock(Clock::now() - *began_)));
        sleep_until(*began_ + to_clock(info_.rate.time_of(next_)), stop_);
        if (stop_) return std::nullopt;

        follow_monitor();
        Frame frame = (*reader_)(grabber_->grab(monitor_)).value();
        frame.pts = info_.rate.time_of(next_);
        frame.duration = info_.rate.time_of(1);
        return frame;
    }

private:
    void follow_monitor() {
        const Size before = std::exchange(monitor_, find_monitor(*grabber_, name_)).size;
        if (monitor_.size != before)
            reader_.emplace(RawFormat{.packing = Packing::bgrx, .size = monitor_.size}, options_);
    }

    std::string name_;
    SourceOptions options_;
    const StopFlag& stop_;
    std::unique_ptr<Grabber> grabber_ = Grabber::open();
    Monitor monitor_;
    std::optional<RawReader> reader_;
    StreamInfo info_;
    std::optional<Clock::time_point> began_;
    std::int64_t next_ = -1;
};

}  // namespace

std::vector<Monitor> list_monitors() {
    if (screen_cast_input({})) return {Monitor{}};
    std::vector<Monitor> monitors = Grabber::open()->monitors();
    if (monitors.size() > 1) monitors.pop_back();
    return monitors;
}

Input screen_input(const std::string& name, const SourceOptions& options, const Warn& warn) {
    if (std::optional<Input> cast = screen_cast_input(options)) {
        if (!name.empty())
            warn(fmt::format("under Wayland the desktop asks for a monitor, so choose '{}' there", name));
        return std::move(*cast);
    }
    // If the primary monitor is unplugged, another must not go on air in its place.
    const std::string monitor = find_monitor(*Grabber::open(), name).name;
    return {.name = "the screen",
            .timing = Timing::immediate,
            .comes_back = true,
            .open = [=](const StopFlag& stop) { return std::make_unique<Screen>(monitor, options, stop); }};
}

}  // namespace gobo
