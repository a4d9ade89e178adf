#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "gobo/error.hpp"

namespace gobo {

/// One effect of a chain, with names and values as on the command line:
/// {"ascii", {{"cell", "12"}, {"color", "mono"}}}.
struct EffectRequest {
    std::string name;
    std::vector<std::pair<std::string, std::string>> params = {};
    /// An effect that is not enabled is checked and keeps its place, but is passed by.
    bool enabled = true;
};

/// Rows of R, G, B, A bytes from the top, with straight alpha.
struct ImageView {
    const std::uint8_t* pixels = nullptr;
    int width = 0;
    int height = 0;
    /// Bytes from the start of one row to the start of the next.
    std::ptrdiff_t stride = 0;
};

/// One parameter of an effect, as gobo effects lists it.
struct ParameterInfo {
    std::string name;
    /// bool, int, float, choice, color, text, file, point or event.
    std::string type;
    /// As set() takes it.
    std::string default_value;
    /// For int and float.
    double min = 0;
    double max = 0;
    std::vector<std::string> choices;
    std::string unit;
    std::string help;
    /// It can be set on every frame: the effect builds nothing again, and keeps its memory of earlier frames.
    bool continuous = false;
};

/// Runs a chain of effects over frames that you supply. Use it from one thread at a time. OpenGL is loaded
/// when an effect first needs it, and runs on a thread of the engine's own, so your context stays as it is.
/// A call that throws changes nothing: the last good chain goes on.
class Engine {
public:
    /// Starts with an empty chain, which passes frames through. One thread is the caller's own.
    explicit Engine(int threads = 1);
    ~Engine();
    Engine(Engine&& other) noexcept;
    Engine& operator=(Engine&& other) noexcept;

    /// The names of the built-in effects.
    static std::vector<std::string> effects();
    /// Of a built-in effect, or of a shader by its path or name.
    static std::vector<ParameterInfo> parameters(const std::string& effect);
    /// Those that every effect has beside its own: mix, blend, mask and the mask's settings.
    static std::vector<ParameterInfo> layer_parameters();

    /// Copies a picture, which effects and masks take as @name until the next one. Give the first before a
    /// chain names it.
    void set_input(const std::string& name, const ImageView& picture);

    /// A name may be the path of an ISF or Shadertoy file.
    void set_chain(const std::vector<EffectRequest>& effects);
    /// Makes a preset the chain: a built-in one by its name, or a file.
    void load_preset(const std::string& name);

    /// Changes one parameter of the effect at `index`, counted from 0, for the next frame on. Here and in a
    /// chain, a number, point or colour may be a modulator, such as "0..1:sine:2s".
    void set(std::size_t index, const std::string& parameter, const std::string& value);

    /// For modulators that count beats: from 20 to 400, and 120 at first.
    void set_tempo(double bpm);
    /// Gives modulators and shaders the sound that leads up to the next frame: `frames` samples for each
    /// channel, interleaved, from -1 to 1. After 0.1 s of frames with none, they hear silence.
    void add_audio(const float* samples, std::size_t frames, int channels, int sample_rate);

    /// Renders the frame that belongs at `seconds`. The result has the input's size, and is valid until
    /// the next process(). With an empty chain it is the input itself.
    ImageView process(const ImageView& input, double seconds);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace gobo
