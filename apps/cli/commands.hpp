#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "console.hpp"
#include "gobo/halftone.hpp"
#include "launch.hpp"
#include "option_values.hpp"
#include "outputs.hpp"
#include "renderer.hpp"

namespace gobo::cli {

/// A render has ended with what could be decoded.
class DamagedInput : public Error {
public:
    using Error::Error;
};

struct OutputRequest {
    Endpoint endpoint;
    EncodeOptions encoding;
    /// Whether --max-size applies to it.
    bool is_limited = false;
};

/// In an output's name, it stands for the input's, without its folder and extension.
inline constexpr std::string_view name_field = "{name}";

inline bool has_name_field(const std::string& output) {
    return output.find(name_field) != std::string::npos;
}

struct RunCommand {
    bool is_live() const;
    bool has_live_second_input() const;
    /// Whether OSC, MIDI or a live sound steers it.
    bool is_performed() const;
    /// Whether a file that it writes is named after the input.
    bool names_outputs() const;

    Endpoint input{Endpoint::Kind::blank};
    /// Whether blank frames are a black picture for effects to lie over, as under a sound file.
    bool has_blank_backdrop = false;
    std::vector<Endpoint> more_inputs;
    /// Those of --input, by name.
    std::map<std::string, Endpoint> second_inputs;
    std::vector<EffectRequest> effects;
    std::vector<OutputRequest> outputs;
    /// While parsing: what the next -o is to get.
    EncodeOptions next_encoding;
    SourceOptions source;
    TermOptions term;
    Backend backend = Backend::automatic;
    Ticks preroll{};
    bool loop = false;
    bool on_demand = false;
    bool spout_interop = false;
    std::optional<std::string> preset;
    std::optional<std::string> save_preset;
    std::optional<std::int64_t> max_bytes;
    std::optional<Address> osc;
    studio::Performance performance;
    std::optional<std::string> stats;
    bool overwrite = false;
    bool explain = false;
    Verbosity verbosity = Verbosity::normal;
};

struct ScatterCommand {
    std::optional<std::string> map;
    std::optional<Size> size;
    halftone::ScatterOptions options;
    std::optional<int> levels;
    std::optional<Size> jigsaw;
    bool invert = false;
    bool normalize = false;
    std::vector<std::string> outputs;
    bool overwrite = false;
    bool quiet = false;
};

struct DevicesCommand {
    bool json = false;
};

struct DoctorCommand {
    bool gpu = false;
};

struct VcamCommand {
    bool install = true;
};

using StudioCommand = studio::Launch;

struct EffectsCommand {
    enum class Form { text, json, markdown };

    std::optional<std::string> name;
    Form form = Form::text;
};

/// Such as --help or --version.
struct PrintCommand {
    std::string text;
};

using Command = std::variant<RunCommand, StudioCommand, ScatterCommand, EffectsCommand, DevicesCommand,
                             DoctorCommand, VcamCommand, PrintCommand>;

/// Takes the arguments after the program's name. Throws a UsageError.
Command parse_arguments(const std::vector<std::string>& arguments);

void execute(const RunCommand& command);
void execute(const StudioCommand& command);
void execute(const ScatterCommand& command);
void execute(const EffectsCommand& command);
void execute(const DevicesCommand& command);
void execute(const DoctorCommand& command);
void execute(const VcamCommand& command);

inline void execute(const PrintCommand& command) {
    print(command.text);
}

}  // namespace gobo::cli
