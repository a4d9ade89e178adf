#include "audio_choice.hpp"

#include "audio_inputs.hpp"
#include "normalize.hpp"

namespace gobo::studio {

void AudioChoice::open(std::optional<Endpoint> audio) {
    if (audio && !audio->is_live()) audio = Endpoint::of_file(absolute_path(audio->detail));
    const Warn warn =
        tasks_.deferred([this](const std::string& line) { notices_.add(Notice::Kind::warning, line); });
    worker_.post([this, audio, warn] {
        std::shared_ptr<AudioInput> input;
        const std::exception_ptr error =
            error_from([&] { input = audio ? open_audio(*audio, true, warn) : nullptr; });
        tasks_.post([this, audio, input = std::move(input), error] {
            error ? notices_.add(Notice::Kind::error, message_of(error)) : adopt(audio, input);
        });
    });
}

void AudioChoice::adopt(const std::optional<Endpoint>& audio, std::shared_ptr<AudioInput> input) {
    chosen_ = audio;
    session_.set_audio(input);
    // Closing a device takes longer than a frame, so the last hold on it is let go of here.
    worker_.post([old = std::exchange(input_, std::move(input))]() mutable {
        if (old) std::this_thread::sleep_for(2 * poll_interval);
        old.reset();
    });
}

}  // namespace gobo::studio
