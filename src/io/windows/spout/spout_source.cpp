#include "clock.hpp"
#include "fail.hpp"
#include "host.hpp"
#include "raw_video.hpp"
#include "receiver.hpp"
#include "sharing.hpp"
#include "text.hpp"

namespace gobo {
namespace spout {
namespace {

using namespace std::chrono_literals;

/// A sender has no rate, and this is what most draw at.
constexpr Rate usual_rate{60, 1};
constexpr auto count_interval = 2ms;
/// A count that stands still may be left from an earlier sender of the name, so the texture is read anyway.
constexpr auto count_timeout = 100ms;
/// A sender that is starting or resizing may have no texture for a moment.
constexpr auto opening_timeout = 1s;

std::string label_of(const std::string& name) {
    return name.empty() ? "the active Spout sender" : "the Spout sender '" + name + "'";
}

/// Gobo's own senders are passed over, though a new one makes itself the active one.
std::optional<Sender> choose_sender(const std::string& wanted) {
    std::vector<Sender> senders = list_senders();
    std::erase_if(senders, [](const Sender& sender) { return sender.is_own; });
    const auto found = std::ranges::find(senders, wanted.empty() ? active_sender() : wanted, &Sender::name);
    if (found != senders.end()) return *found;
    if (!wanted.empty())
        std::erase_if(senders,
                      [&](const Sender& sender) { return lower_case(sender.name) != lower_case(wanted); });
    if (senders.empty() || (!wanted.empty() && senders.size() > 1)) return std::nullopt;
    return senders.front();
}

std::string waiting_message(const std::string& wanted) {
    std::string others;
    for (const Sender& sender : list_senders())
        others.append(others.empty() ? "; there is '" : ", '").append(sender.name).append("'");
    return wanted.empty() ? "waiting for a Spout sender" : "waiting for " + label_of(wanted) + others;
}

class SpoutSource final : public Source {
public:
    /// Waits for a sender, and calls `waiting` if it must.
    SpoutSource(std::string wanted, const SourceOptions& options, std::shared_ptr<Interop> interop,
                const StopFlag& stop, Warn warn, const std::function<void()>& waiting)
        : wanted_(std::move(wanted)),
          options_(options),
          interop_(std::move(interop)),
          stop_(stop),
          warn_(std::move(warn)) {
        while (!follow()) {
            if (stop_) fail("stopped while waiting for {}", label_of(wanted_));
            waiting();
            std::this_thread::sleep_for(poll_interval);
        }
        info_ = {.format = receiver_->format, .rate = options.rate.value_or(usual_rate)};
        info_.format.size = wanted_size(options, info_.format.size);
    }

    const std::string& sender() const { return wanted_; }
    const StreamInfo& info() const override { return info_; }

    std::string describe() const override {
        return fmt::format("Spout sender '{}', {}x{} {}", receiver_->sender.name,
                           receiver_->format.size.width, receiver_->format.size.height,
                           receiver_->texels.name);
    }

    std::optional<Item> read() override {
        while (!stop_) {
            wait_for_news();
            if (!follow()) {
                if (has_read_) fail("{} has quit", label_of(receiver_->sender.name));
                std::this_thread::sleep_for(poll_interval);
            } else if (renew()) {
                has_read_ = true;
                Frame frame = picture();
                frame.pts = from_clock(Clock::now() - began_);
                frame.duration = info_.rate.time_of(1);
                return frame;
            }
        }
        return std::nullopt;
    }

private:
    /// Opens the texture that the sender has now. False if there is no sender.
    bool follow() {
        const Clock::time_point deadline = Clock::now() + opening_timeout;
        while (const std::optional<Sender> sender = choose_sender(wanted_)) {
            if (receiver_ && sender->name == receiver_->sender.name &&
                sender->sender_info == receiver_->sender.sender_info)
                return true;
            try {
                receiver_ = std::make_shared<Receiver>(*sender);
                wanted_ = sender->name;
                shaper_.reset();
                return true;
            } catch (const Error&) {
                if (stop_ || Clock::now() > deadline) throw;
                std::this_thread::sleep_for(poll_interval);
            }
        }
        return false;
    }

    /// Until the sender's count moves or, if it has none, until the next frame is due. One that is faster
    /// than the run is not read twice for one frame.
    void wait_for_news() {
        const Clock::duration period = to_clock(info_.rate.time_of(1));
        due_ = std::max(due_ + period, Clock::now());
        sleep_until(count_ ? due_ - period / 2 : due_, stop_);
        const std::optional<long> before = count_;
        while ((count_ = FrameCount::of(receiver_->sender.name)) && count_ == before && !stop_ &&
               Clock::now() < due_ + count_timeout) {
            std::this_thread::sleep_for(count_interval);
        }
        if (count_) due_ = std::max(due_, Clock::now());
    }

    bool renew() const {
        const std::scoped_lock lock(receiver_->mutex);
        return receiver_->shared.copy_to(receiver_->twin);
    }

    Frame picture() {
        const Size size = receiver_->format.size;
        if (options_.mirror || wanted_size(options_, size) != size) {
            const Frame frame = receiver_->in_memory();
            const Plane& plane = frame.planes[0];
            const Packing packing = frame.format.alpha ? Packing::rgba : Packing::rgbx;
            if (!shaper_) shaper_.emplace(RawFormat{packing, size, static_cast<int>(plane.stride)}, options_);
            return (*shaper_)({plane.data, plane.row(size.height)}).value();
        }
        if (interop_ == nullptr) return receiver_->in_memory();
        const auto fetch = [interop = interop_, receiver = receiver_](gl::Context* context) {
            return interop->fetch(receiver, context);
        };
        return {.format = receiver_->format, .fetch = std::make_shared<Frame::Fetch>(fetch)};
    }

    std::string wanted_;
    SourceOptions options_;
    std::shared_ptr<Interop> interop_;
    const StopFlag& stop_;
    Warn warn_;
    std::shared_ptr<Receiver> receiver_;
    std::optional<RawReader> shaper_;
    StreamInfo info_;
    const Clock::time_point began_ = Clock::now();
    Clock::time_point due_;
    std::optional<long> count_;
    bool has_read_ = false;
};

}  // namespace
}  // namespace spout

const SharingWords& sharing() {
    static constexpr SharingWords words{"spout", "Spout", "senders",
                                        "A sender named Gobo, with alpha, for OBS, Resolume and others"};
    return words;
}

std::vector<SharedVideo> list_shared_videos() {
    std::vector<SharedVideo> videos;
    for (const auto& [name, sender_info, program, is_own] : spout::list_senders()) {
        videos.push_back({.name = name, .is_echo = is_own});
        if (sender_info.width - 1 < max_side && sender_info.height - 1 < max_side)
            videos.back().size = {static_cast<int>(sender_info.width), static_cast<int>(sender_info.height)};
        videos.back().program = program;
    }
    return videos;
}

Input shared_input(const std::string& name, const SourceOptions& options, const SharingOptions& how) {
    const auto interop = how.interop ? std::make_shared<spout::Interop>(how.warn) : nullptr;
    // Once a sender has been read, the run itself says that it is waiting.
    const auto has_spoken = std::make_shared<std::atomic<bool>>(false);
    const auto waiting = [=, warn = how.warn] {
        if (!has_spoken->exchange(true)) warn(spout::waiting_message(name));
    };
    // Another sender may show anything, so the first one's name is kept, also while it is away.
    const auto chosen = std::make_shared<std::string>(name);
    return {.name = name.empty() ? "the Spout sender" : spout::label_of(name),
            .timing = Timing::immediate,
            .comes_back = true,
            .open = [=](const StopFlag& stop) {
                auto source =
                    std::make_unique<spout::SpoutSource>(*chosen, options, interop, stop, how.warn, waiting);
                *chosen = source->sender();
                *has_spoken = true;
                return source;
            }};
}

}  // namespace gobo
