#include "run_arguments.hpp"

#include <algorithm>
#include <limits>
#include <thread>

#include "fail.hpp"
#include "option_values.hpp"
#include "sharing.hpp"
#include "text.hpp"

namespace gobo::cli {

int default_threads() {
    return static_cast<int>(std::clamp(std::thread::hardware_concurrency(), 1U, 8U));
}

RunOptionsParser::RunOptionsParser(CLI::App& app, RunCommand& command) : app_(app), command_(command) {
    using Text = const std::string&;
    SourceOptions& source = command.source;
    app.add_option_function<std::string>(
           "INPUT", [&](Text name) { command.input = parse_input(name); },
           fmt::format("A video, a picture, a sequence such as f%04d.png, a URL, - for standard input, "
                       "camera[:NAME], screen[:NAME], {}[:NAME] or demo",
                       sharing().word))
        ->type_name("");
    value("-e,--effect", "NAME [key=value ...]", "Add an effect, or an ISF or Shadertoy file, to the chain",
          [](Text) { fail<UsageError>("write -e and the effect's name as two arguments of their own"); });
    value(
        "-o,--output", "OUTPUT",
        fmt::format("A file, a sequence, a URL, vcam[:DEVICE], {}[:NAME], window, term, null, or - for Y4M; "
                    "may be repeated",
                    sharing().word),
        [&](Text name) { command.outputs.push_back({parse_output(name), std::exchange(encoding_, {})}); });
    value("--preset", "FILE|NAME", "Begin the chain with a preset's effects, and follow changes to its file",
          [&](Text name) {
              if (command.preset) fail<UsageError>("give one --preset; add further effects with -e");
              command.preset = name;
          });
    value("--save-preset", "FILE", "Write the chain, as it is when the run ends",
          [&](Text path) { command.save_preset = path; });
    value("--osc", "[HOST:]PORT", "Take OSC messages that change the chain",
          [&](Text text) { command.osc = parse_address("--osc", text); });
    app.add_flag("--loop", command.loop, "Repeat a file");
    app.add_flag("--on-demand", command.on_demand, "Keep the input closed while nobody reads the outputs");
    app.add_flag("--spout-interop", command.spout_interop,
                 "Keep Spout's frames on the GPU (Windows; experimental)");
    value("--size", "WxH", "Scale the input; 1280x or x720 keeps its shape",
          [&](Text text) { source.size = parse_size("--size", text); });
    app.add_flag("--nearest", source.nearest, "Let --size keep hard edges and exact colours, for pixel art");
    value("--fps", "RATE", "Repeat or drop frames to reach this rate",
          [&](Text text) { source.rate = parse_rate("--fps", text); });
    value("--start", "TIME", "Begin here: seconds, M:SS or H:MM:SS",
          [&](Text text) { source.start = parse_time("--start", text); });
    value("--duration", "TIME", "Stop after this long", [&](Text text) {
        source.duration = parse_time("--duration", text);
        if (source.duration == Ticks()) fail<UsageError>("--duration must be more than 0");
    });
    value("--frames", "N", "Stop after this many frames",
          [&](Text text) { source.frames = parse_whole("--frames", text, 1, 1'000'000'000); });
    value("--preroll", "TIME", "Also render this much before --start, for effects that have memory",
          [&](Text text) { command.preroll = parse_time("--preroll", text); });
    app.add_flag("--mute", source.mute, "Leave the sound out of the outputs");
    app.add_flag("--mirror", source.mirror, "Flip the input left to right, before the effects");
    value("--seed", "N", "Seed for all that looks random", [&](Text text) {
        source.seed = parse_whole("--seed", text, 0, std::numeric_limits<std::uint64_t>::max());
    });
    value("--backend", "auto|cpu|gl", "Where effects run", [&](Text text) {
        if (lower_case(text) == "gpu")
            fail<UsageError>("the back end for a GPU is called gl; write --backend gl");
        command.backend = static_cast<Backend>(parse_choice("--backend", text, {"auto", "cpu", "gl"}));
    });
    source.threads = default_threads();
    value("--threads", "N", "Threads for effects and codecs",
          [&](Text text) { source.threads = static_cast<int>(parse_whole("--threads", text, 1, 256)); });
    value("--codec", "NAME", "Video codec of the next -o", [&](Text name) { encoding_.codec = name; });
    value("--crf", "N", "Quality of the next -o; lower is better", [&](Text text) {
        encoding_.crf = parse_number(text);
        if (!encoding_.crf) fail<UsageError>("--crf must be a number, not '{}'", text);
    });
    value("--bitrate", "RATE", "The most bits a second of the next -o, such as 6M",
          [&](Text text) { encoding_.bitrate = parse_bitrate("--bitrate", text); });
    value("--term-colors", "auto|true|256", "Colours that term uses", [&](Text text) {
        command.term.colors =
            static_cast<TermColors>(parse_choice("--term-colors", text, {"auto", "true", "256"}));
    });
    app.add_flag_callback("--unpaced", [&] { command.term.paced = false; }, "Let term run as fast as it can");
    value("--stats", "FILE", "Write frame counts and timings as JSON",
          [&](Text path) { command.stats = path; });
    app.add_flag("--explain", command.explain, "Print the plan of conversions and effects before running it");
    app.add_flag("-y,--overwrite", command.overwrite, "Replace existing files");
    app.add_flag_callback("-q,--quiet", [&] { command.verbosity = Verbosity::quiet; }, "Print errors only");
    app.add_flag_callback(
        "-v,--verbose", [&] { command.verbosity = Verbosity::verbose; },
        "Print FFmpeg's messages and each effect's time too");
}

void RunOptionsParser::finish() {
    if (encoding_.codec || encoding_.crf || encoding_.bitrate)
        fail<UsageError>("--codec, --crf and --bitrate apply to the next -o; put them before it");
    if (command_.source.nearest && !command_.source.size)
        fail<UsageError>("--nearest says how --size scales; give that too, as in --size 512x");
    for (OutputRequest& output : command_.outputs) {
        output.encoding.overwrite = command_.overwrite;
        output.encoding.threads = command_.source.threads;
    }
}

void RunOptionsParser::value(const std::string& name, const std::string& kind, const std::string& help,
                             const std::function<void(const std::string&)>& take) {
    app_.add_option_function<std::string>(name, take, help)->type_name(kind)->trigger_on_parse();
}

}  // namespace gobo::cli
