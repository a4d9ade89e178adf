#include <algorithm>
#include <limits>
#include <thread>

#include "crossfade.hpp"
#include "fail.hpp"
#include "options.hpp"
#include "sharing.hpp"
#include "tempo.hpp"
#include "text.hpp"

namespace gobo::cli {
namespace {

using Text = const std::string&;

/// More threads than this finish a frame little sooner, and cost more CPU.
int default_threads() {
    return static_cast<int>(std::clamp(std::thread::hardware_concurrency(), 1U, 8U));
}

/// Effects have been taken out of the arguments by now, so this is for the help, and for -eNAME.
OptionRow effect_option(const std::string& help) {
    return {"-e,--effect", "NAME [key=value ...]", help,
            [](Text) { fail<UsageError>("write -e and the effect's name as two arguments of their own"); }};
}

OptionRow flag(const std::string& name, bool& value, const std::string& help) {
    return {name, "", help, [&value](Text) { value = true; }};
}

OptionRow osc_option(std::optional<Address>& address) {
    return {"--osc", "[HOST:]PORT", "Take OSC messages that change the chain",
            [&](Text text) { address = parse_address("--osc", text); }};
}

OptionRow audio_option(studio::Performance& performance) {
    return {"--audio", "FILE|mic[:NAME]|system",
            "The sound for modulators, shaders and outputs, in the place of the input's own", [&](Text name) {
                if (performance.audio) fail<UsageError>("give one --audio; Gobo does not mix sound");
                performance.audio = parse_audio(name);
            }};
}

OptionRow midi_option(studio::Performance& performance) {
    return {"--midi", optional_value, "Listen to every MIDI port or, as --midi=NAME, to those of that name",
            [&](Text name) { performance.midi = name; }};
}

double number_for(ParamSpec spec, Text text) {
    spec.name.insert(0, "--");
    return std::get<double>(spec.parse(text));
}

OptionRow bpm_option(studio::Performance& performance) {
    return {"--bpm", "N", "The tempo, for modulators that count beats; 120 by default",
            [&](Text text) { performance.bpm = number_for(Tempo::spec(), text); }};
}

OptionRow fade_option(studio::Performance& performance) {
    return {"--fade", "SECONDS", "Dissolve from one look to the next", [&](Text text) {
                performance.fade = number_for(Crossfade::spec(),
                                              text.ends_with('s') ? text.substr(0, text.size() - 1) : text);
            }};
}

OptionRow size_option(std::optional<Size>& size) {
    return {"--size", "WxH", "Scale the input; 1280x or x720 keeps its shape",
            [&](Text text) { size = parse_size("--size", text); }};
}

OptionRow input_option(std::map<std::string, Endpoint>& inputs) {
    return {"--input", "NAME=SOURCE",
            "Open a second input, which effects and masks take as @NAME; may be repeated", [&](Text text) {
                const std::size_t equals = text.find('=');
                const std::string name = text.substr(0, equals);
                if (equals == std::string::npos || equals + 1 == text.size() || !is_plain_name(name) ||
                    name.find_first_of("@:") != std::string::npos)
                    fail<UsageError>(
                        "--input takes a name with no dot or slash, and then a source, as in --input "
                        "b=beach.mp4");
                if (!inputs.emplace(name, parse_input(text.substr(equals + 1))).second)
                    fail<UsageError>("--input names '{}' twice", name);
            }};
}

OptionRow fit_option(Framing& framing) {
    return {"--fit", "stretch|contain|cover", "How the input meets a --size of another shape",
            [&](Text text) {
                framing.fit = static_cast<Framing::Fit>(
                    parse_choice("--fit", text, {Framing::fit_names.begin(), Framing::fit_names.end()}));
            }};
}

OptionRow crop_option(Framing& framing) {
    return {"--crop", "WxH[+X+Y]",
            "Keep this part of the input, in its own pixels; by default from the middle",
            [&](Text text) { framing.crop = parse_crop("--crop", text); }};
}

OptionRow zoom_option(Framing& framing) {
    return {"--zoom", "FACTOR", "Enlarge the middle of the input, from 1 to 8", [&](Text text) {
                framing.zoom = std::get<double>(
                    ParamSpec{.name = "--zoom", .min = 1, .max = Framing::most_zoom}.parse(text));
            }};
}

constexpr const char* follow_help = "Move the crop so that it keeps the person in the picture";
constexpr const char* mirror_help = "Flip the input left to right, before the effects";

}  // namespace

std::vector<OptionRow> studio_options(StudioCommand& command) {
    command.threads = default_threads();
    return {
        {"INPUT", " ", "As for gobo run; by default, the last file or the demo scene",
         [&](Text name) { command.input = parse_input(name).name; }},
        effect_option("Begin with this effect; may be repeated"),
        {"--preset", "FILE|NAME", "Begin with a preset's effects", [&](Text name) { command.preset = name; }},
        osc_option(command.osc),
        audio_option(command.performance),
        midi_option(command.performance),
        bpm_option(command.performance),
        fade_option(command.performance),
        input_option(command.second_inputs),
        size_option(command.size),
        fit_option(command.framing),
        crop_option(command.framing),
        zoom_option(command.framing),
        flag("--follow", command.framing.follows, follow_help),
        flag("--mirror", command.mirror, mirror_help)};
}

std::vector<OptionRow> run_options(RunCommand& command) {
    SourceOptions& source = command.source;
    EncodeOptions& encoding = command.next_encoding;
    source.threads = default_threads();
    // clang-format off
    return {
        {"INPUT", " ", fmt::format("A video, a picture, a sound file, a sequence such as f%04d.png, a URL, - for standard input, "
                                   "camera[:NAME], screen[:NAME], {}[:NAME] or demo; with {{name}} in -o, many files or a folder", sharing().word),
            [&](Text name) { command.input = parse_input(name); }},
        effect_option("Add an effect, or an ISF or Shadertoy file, to the chain"),
        {"-o,--output", "OUTPUT", fmt::format("A file, a sequence, a URL, vcam[:DEVICE], {}[:NAME], window, term, null, "
                                              "or - for Y4M; may be repeated", sharing().word),
            [&](Text name) { command.outputs.push_back({parse_output(name), std::exchange(encoding, {})}); }},
        {"--preset", "FILE|NAME", "Begin the chain with a preset's effects, and follow changes to its file", [&](Text name) {
            if (command.preset) fail<UsageError>("give one --preset; add further effects with -e");
            command.preset = name;
        }},
        {"--save-preset", "FILE", "Write the chain, as it is when the run ends",
            [&](Text path) { command.save_preset = path; }},
        osc_option(command.osc),
        audio_option(command.performance),
        midi_option(command.performance),
        bpm_option(command.performance),
        fade_option(command.performance),
        flag("--loop", command.loop, "Repeat a file"),
        flag("--on-demand", command.on_demand, "Keep the input closed while nobody reads the outputs"),
        flag("--spout-interop", command.spout_interop, "Keep Spout's frames on the GPU (Windows; experimental)"),
        input_option(command.second_inputs),
        size_option(source.size),
        fit_option(source.framing),
        crop_option(source.framing),
        zoom_option(source.framing),
        flag("--follow", source.framing.follows, follow_help),
        flag("--nearest", source.nearest, "Let --size keep hard edges and exact colours, for pixel art"),
        {"--fps", "RATE", "Repeat or drop frames to reach this rate",
            [&](Text text) { source.rate = parse_rate("--fps", text); }},
        {"--start", "TIME", "Begin here: seconds, M:SS or H:MM:SS",
            [&](Text text) { source.start = parse_time("--start", text); }},
        {"--duration", "TIME", "Stop after this long", [&](Text text) {
            source.duration = parse_time("--duration", text);
            if (source.duration == Ticks()) fail<UsageError>("--duration must be more than 0");
        }},
        {"--frames", "N", "Stop after this many frames",
            [&](Text text) { source.frames = parse_whole("--frames", text, 1, 1'000'000'000); }},
        {"--preroll", "TIME", "Also render this much before --start, for effects that have memory",
            [&](Text text) { command.preroll = parse_time("--preroll", text); }},
        flag("--mute", source.mute, "Leave the sound out of the outputs"),
        flag("--mirror", source.mirror, mirror_help),
        {"--seed", "N", "Seed for all that looks random",
            [&](Text text) { source.seed = parse_whole("--seed", text, 0, std::numeric_limits<std::uint64_t>::max()); }},
        {"--backend", "auto|cpu|gl", "Where effects run", [&](Text text) {
            if (lower_case(text) == "gpu") fail<UsageError>("the back end for a GPU is called gl; write --backend gl");
            command.backend = static_cast<Backend>(parse_choice("--backend", text, {"auto", "cpu", "gl"}));
        }},
        {"--threads", "N", "Threads for effects and codecs",
            [&](Text text) { source.threads = static_cast<int>(parse_whole("--threads", text, 1, 256)); }},
        {"--codec", "NAME", "Video codec of the next -o",
            [&](Text name) { encoding.codec = name; }},
        {"--crf", "N", "Quality of the next -o; lower is better", [&](Text text) {
            encoding.crf = parse_number(text);
            if (!encoding.crf) fail<UsageError>("--crf must be a number, not '{}'", text);
        }},
        {"--bitrate", "RATE", "The most bits a second of the next -o, such as 6M",
            [&](Text text) { encoding.bitrate = parse_bitrate("--bitrate", text); }},
        {"--matrix", "bt601|bt709", "Colours of the next -o vcam: bt601 for calls, bt709 for OBS on Linux",
            [&](Text text) { encoding.matrix = static_cast<Matrix>(parse_choice("--matrix", text, {"bt601", "bt709"})); }},
        {"--max-size", "SIZE", "Make each GIF and WebP the best that fits in this, such as 5MB",
            [&](Text text) { command.max_bytes = parse_bytes("--max-size", text); }},
        {"--term-colors", "auto|true|256", "Colours that term uses", [&](Text text) {
            command.term.colors = static_cast<TermColors>(parse_choice("--term-colors", text, {"auto", "true", "256"}));
        }},
        {"--unpaced", "", "Let term run as fast as it can",
            [&](Text) { command.term.paced = false; }},
        {"--stats", "FILE", "Write frame counts and timings as JSON",
            [&](Text path) { command.stats = path; }},
        flag("--explain", command.explain, "Print the plan of conversions and effects before running it"),
        flag("-y,--overwrite", command.overwrite, "Replace existing files"),
        {"-q,--quiet", "", "Print errors only",
            [&](Text) { command.verbosity = Verbosity::quiet; }},
        {"-v,--verbose", "", "Print FFmpeg's messages and each effect's time too",
            [&](Text) { command.verbosity = Verbosity::verbose; }},
    };
    // clang-format on
}

void finish_run_options(RunCommand& command) {
    if (const EncodeOptions& left = command.next_encoding;
        left.codec || left.crf || left.bitrate || left.matrix)
        fail<UsageError>("--codec, --crf, --bitrate and --matrix apply to the next -o; put them before it");
    if (const auto& size = command.source.size; command.source.framing.fit != Framing::Fit::stretch &&
                                                (!size || size->width == 0 || size->height == 0))
        fail<UsageError>(
            "--fit says how the input meets a --size of another shape; give both sides, as in --size "
            "720x1280");
    if (command.source.nearest && !command.source.size && command.source.framing.zoom == 1)
        fail<UsageError>("--nearest says how --size scales; give that too, as in --size 512x");
    for (OutputRequest& output : command.outputs) {
        output.encoding.overwrite = command.overwrite;
        output.encoding.threads = command.source.threads;
        output.is_limited = command.max_bytes && output.endpoint.kind == Endpoint::Kind::file &&
                            can_limit_size(output.endpoint.name);
    }
    if (command.max_bytes && std::ranges::none_of(command.outputs, &OutputRequest::is_limited))
        fail<UsageError>(
            "--max-size is for a .gif or .webp file that is not a numbered sequence; give one with -o");
}

}  // namespace gobo::cli
