#include "audio_inputs.hpp"

#include <future>

#include "audio_devices.hpp"
#include "fail.hpp"
#include "media.hpp"
#include "name_match.hpp"

namespace gobo {
namespace {

Microphone choose_microphone(const std::string& wanted) {
    const std::vector<Microphone> all = list_microphones();
    if (all.empty()) fail("there is no microphone; plug one in, or use --audio system");
    if (wanted.empty()) return *std::ranges::max_element(all, {}, &Microphone::is_default);
    const std::vector<Microphone> found = match_name(all, wanted, [](const Microphone& microphone) {
        return std::vector{microphone.name, microphone.id};
    });
    if (found.size() == 1) return found.front();
    std::string names;
    for (const Microphone& microphone : found.empty() ? all : found)
        names += fmt::format("{}'{}'", names.empty() ? "" : ", ", microphone.name);
    fail("{} microphone is called '{}'; choose from {}", found.empty() ? "no" : "more than one", wanted,
         names);
}

/// A thread that captures from one device, and opens it again when it is lost.
class DeviceAudio final : public AudioInput {
public:
    DeviceAudio(std::optional<Microphone> microphone, Warn warn)
        : microphone_(std::move(microphone)), warn_(std::move(warn)), thread_([this] { run(); }) {}
    ~DeviceAudio() override { stop_ = true; }

    /// Throws if it cannot be.
    void wait_until_open() { opened_.get_future().get(); }

    std::shared_ptr<const AudioTrack> track() const override { return audio_->track(); }
    bool is_lost() const override { return lost_; }
    std::optional<Clock::time_point> origin() const override { return audio_->origin(); }

    std::string describe() const override {
        return microphone_ ? fmt::format("the microphone '{}'", microphone_->name) : "the system's sound";
    }

    std::shared_ptr<const AudioAnalysis> analyze(Ticks time, Ticks duration) override {
        return audio_->analyze(time, duration);
    }

    std::vector<AudioChunk> take(Ticks from, std::optional<Ticks> cut) override {
        return audio_->take(from, cut);
    }

private:
    void run() {
        bool has_opened = false;
        const auto hear = [&](std::span<const float> samples) {
            if (!std::exchange(has_opened, true)) opened_.set_value();
            if (lost_.exchange(false)) warn_(describe() + " is back");
            if (!samples.empty()) audio_->write(samples, Clock::now());
        };
        while (!stop_) {
            const std::exception_ptr error = error_from([&] {
                at_origin("cannot hear " + describe(), [&] {
                    capture_audio(microphone_ ? std::optional(microphone_->id) : std::nullopt, stop_, hear);
                });
            });
            if (!error) continue;
            if (!has_opened) return opened_.set_exception(error);
            if (!stop_ && !lost_.exchange(true))
                warn_(message_of(error) + "; there is silence until it is back");
            sleep_until(Clock::now() + std::chrono::milliseconds(250), stop_);
        }
    }

    const std::optional<Microphone> microphone_;
    const Warn warn_;
    const std::unique_ptr<CapturedAudio> audio_ = make_captured_audio(Clock::now());
    std::promise<void> opened_;
    std::atomic<bool> lost_ = false;
    StopFlag stop_ = false;
    std::jthread thread_;
};

}  // namespace

std::unique_ptr<AudioInput> open_audio(const Endpoint& audio, bool loop, const Warn& warn) {
    if (!audio.is_live()) return open_audio_file(audio.detail, loop, warn);
    auto device = std::make_unique<DeviceAudio>(audio.kind == Endpoint::Kind::microphone
                                                    ? std::optional(choose_microphone(audio.detail))
                                                    : std::nullopt,
                                                warn);
    device->wait_until_open();
    return device;
}

Ticks length_from(const Endpoint& audio, Ticks start) {
    const Ticks length = audio_file_length(audio.detail);
    if (length <= Ticks()) fail("'{}' has no sound in it", audio.detail);
    if (length <= start) {
        fail("--start {:g} is past the end: the sound of '{}' is {:.3f} s long", to_seconds(start),
             audio.detail, to_seconds(length));
    }
    return length - start;
}

}  // namespace gobo
