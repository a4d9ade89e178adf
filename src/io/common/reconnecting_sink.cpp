#include "reconnecting_sink.hpp"

#include <utility>

#include "clock.hpp"
#include "fail.hpp"

namespace gobo {
namespace {

constexpr std::chrono::milliseconds retry_interval{500};

class ReconnectingSink final : public Sink {
public:
    ReconnectingSink(std::function<std::unique_ptr<Sink>()> make, std::string name, ConnectWhen first_contact,
                     const StopFlag& stop, Warn warn)
        : make_(std::move(make)),
          name_(std::move(name)),
          first_contact_(first_contact),
          stop_(stop),
          warn_(std::move(warn)),
          sink_(make_()),
          backlog_(sink_->backlog()),
          prefers_yuv_(sink_->prefers_yuv()) {}

    bool prefers_yuv() const override { return prefers_yuv_; }
    int backlog() const override { return backlog_; }
    std::int64_t dropped() const override { return dropped_ + (sink_ ? sink_->dropped() : 0); }
    std::string describe() const override { return sink_ ? sink_->describe() : name_; }

    void open(const StreamInfo& info) override {
        info_ = info;
        if (first_contact_ == ConnectWhen::at_open) {
            sink_->open(info);
            ever_worked_ = true;
        } else {
            sink_.reset();
        }
    }

    void write(const Frame& frame) override {
        const bool was_connected = sink_ != nullptr;
        connect();
        // A frame that has waited for the connection is stale.
        const bool written = was_connected && attempt([&] {
                                 if (!began_) began_ = frame.pts;
                                 Frame shifted = frame;
                                 shifted.pts -= *began_;
                                 sink_->write(shifted);
                             });
        if (!written) {
            dropped_ += cause_.empty() ? 0 : 1;
            return;
        }
        ever_worked_ = true;
        if (!std::exchange(cause_, {}).empty()) warn_(name_ + " is connected again");
    }

    void write_audio(const AudioChunk& audio) override {
        if (began_) attempt([&] { sink_->write_audio({audio.packet, audio.shift - *began_}); });
    }

    SinkStatus poll() override {
        if (first_contact_ == ConnectWhen::at_open) connect();
        SinkStatus reported{.reading =
                                first_contact_ == ConnectWhen::at_open ? std::optional(false) : std::nullopt};
        attempt([&] { reported = sink_->poll(); });
        return reported;
    }

    void finish() override {
        if (!ever_worked_) fail("{}", cause_.empty() ? "nothing was sent to " + name_ : cause_);
        if (began_) attempt([&] { sink_->finish(); });
    }

private:
    void connect() {
        if (sink_ || stop_ || Clock::now() < next_try_) return;
        sink_ = make_();
        attempt([&] { sink_->open(info_); });
    }

    template <class Work>
    bool attempt(Work work) {
        if (!sink_) return false;
        try {
            work();
            return true;
        } catch (const UsageError&) {
            throw;
        } catch (const Error& error) {
            if (!ever_worked_ && dynamic_cast<const EncoderUnavailable*>(&error) != nullptr) throw;
            if (!stop_ && std::exchange(cause_, error.what()).empty()) warn_(cause_ + "; trying again");
            dropped_ += sink_->dropped();
            sink_.reset();
            began_.reset();
            next_try_ = Clock::now() + retry_interval;
            return false;
        }
    }

    std::function<std::unique_ptr<Sink>()> make_;
    std::string name_;
    ConnectWhen first_contact_;
    const StopFlag& stop_;
    Warn warn_;
    std::unique_ptr<Sink> sink_;
    int backlog_;
    bool prefers_yuv_;
    StreamInfo info_;
    std::optional<Ticks> began_;
    Clock::time_point next_try_;
    /// Why it is not working; empty while it is.
    std::string cause_;
    bool ever_worked_ = false;
    std::int64_t dropped_ = 0;
};

}  // namespace

std::unique_ptr<Sink> make_reconnecting_sink(std::function<std::unique_ptr<Sink>()> make, std::string name,
                                             ConnectWhen first_contact, const StopFlag& stop, Warn warn) {
    return std::make_unique<ReconnectingSink>(std::move(make), std::move(name), first_contact, stop,
                                              std::move(warn));
}

}  // namespace gobo
