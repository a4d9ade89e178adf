#include <filesystem>

#include "audio_inputs.hpp"
#include "fail.hpp"
#include "file_formats.hpp"
#include "inputs.hpp"
#include "run.hpp"
#include "text.hpp"

namespace gobo::cli {
namespace {

bool is_audio_file(const Endpoint& input) {
    if (input.kind != Endpoint::Kind::file) return false;
    // Videos and pictures are not opened twice to find out.
    const std::string extension = lower_case(std::filesystem::path(input.detail).extension().string());
    const bool may_be_sound = extension == ".webm" || std::ranges::count(input_extensions(), extension) == 0;
    return may_be_sound && has_only_audio(input.detail);
}

}  // namespace

RunCommand with_audio_settled(RunCommand command, const StopFlag& stop) {
    std::optional<Endpoint>& audio = command.performance.audio;
    if (is_audio_file(command.input)) {
        if (audio) fail<UsageError>("'{}' is sound already; leave it or --audio out", command.input.name);
        audio = std::exchange(command.input, {Endpoint::Kind::blank});
        command.has_blank_backdrop = true;
    }
    if (!audio || audio->is_live() || command.loop || command.source.duration || command.source.frames)
        return command;
    const auto is_still = [&] {
        return can_seek(command.input) &&
               make_input(command.input, command.source, false, [](const std::string&) {})
                   .open(stop)
                   ->info()
                   .still;
    };
    if (command.input.is_generated() || is_still())
        command.source.duration = length_from(*audio, command.source.start);
    return command;
}

}  // namespace gobo::cli
