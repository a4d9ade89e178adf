#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "frame.hpp"
#include "host.hpp"
#include "params.hpp"
#include "thread_pool.hpp"

namespace gobo {

/// Where a frame's pixels are, and so where an effect runs.
enum class Device { cpu, gl };

struct ControlValues;

/// The mouse over a picture, from 0 to 1 from its top left.
struct Pointer {
    double x = 0;
    double y = 0;
    bool pressed = false;

    bool operator==(const Pointer&) const = default;
};

/// The present picture of each second input that has one, in memory, by the input's name.
using InputFrames = std::map<std::string, Frame, std::less<>>;

/// When a frame is. A FrameClock makes it. With the frame, the parameters and earlier frames, this is all
/// that a render may depend on.
struct FrameContext {
    /// From the start of the input, whatever part of it is being rendered.
    Ticks pts{};
    /// Since the previous frame.
    Ticks dt{};
    std::int64_t index = 0;
    std::uint64_t seed = 0;
    /// Where it last was, once it has been over a window that shows the result.
    std::optional<Pointer> pointer;
    /// Null is silence. The chain takes it from its input frame.
    const AudioAnalysis* audio = nullptr;
    /// In a live run: the year, month, day and seconds since midnight, by the local clock.
    std::optional<std::array<double, 4>> date;
    std::shared_ptr<const InputFrames> inputs;
    /// For modulators, and not for effects. Null is the default tempo, with no controller.
    std::shared_ptr<const ControlValues> controls;
    /// How much of the result will be used, for each pixel; null for all of it. The engine applies it. It is
    /// only for an effect that spreads colours, to take none from elsewhere.
    const Plane* mask = nullptr;

    /// Null while that input has no picture.
    const Frame* input(std::string_view name) const {
        return inputs && inputs->contains(name) ? &inputs->find(name)->second : nullptr;
    }
};

/// What the next reader of a frame will look at. An effect may leave out the rest.
struct Needs {
    bool pixels = true;
    bool cells = false;
    bool indices = false;
    /// The pixels, wherever the last effect leaves them.
    bool texture = false;
    /// The format that the plan has for the result. See Effect::can_write_yuv420().
    const FrameFormat* format = nullptr;
};

/// How long earlier frames go on showing in an effect's output.
enum class Memory {
    none,
    /// Within about two seconds.
    fades,
    lasts,
    /// Only trying it can tell, as with a shader's persistent buffers.
    unknown
};

/// What an effect may use for as long as it lives.
struct Services {
    Host& host;
    ThreadPool& threads;
};

/// One effect in one place, with its memory of earlier frames. It belongs to the render thread.
class Effect {
public:
    virtual ~Effect() = default;

    /// Takes new values, before the first frame and between any two. If it throws, the old ones hold.
    virtual void configure(const Values& values) = 0;

    /// Called instead when only continuous values have changed. It must not throw, allocate or forget earlier
    /// frames, so override it unless configure() is already that cheap.
    virtual void adjust(const Values& values) { configure(values); }

    /// Throws if these values cannot be used on frames of this size, so that a change can be refused
    /// before it spoils a frame.
    virtual void prepare(Size /*frame*/) {}

    /// Whether render() can be given this layout. Every effect takes rgb.
    virtual bool takes(Layout /*layout*/) const { return true; }

    virtual FrameFormat output_format(const FrameFormat& input) const { return input; }

    /// Whether it can write 4:2:0 in the place of an RGB result, which saves a pass at the end of a chain.
    /// Its format must then not depend on its continuous values.
    virtual bool can_write_yuv420() const { return false; }

    /// The size of a character cell, if the output carries cells.
    virtual std::optional<Size> cell_size() const { return std::nullopt; }

    /// The size of the cells or tiles, counted from the top left, that a mask must not cut.
    virtual std::optional<Size> tile_size() const { return cell_size(); }

    virtual Memory memory() const { return Memory::none; }

    /// The input and the result are both in this effect's place. The chain sets the result's timestamps. A
    /// pixel that the effect makes clear must not keep the input's colour, since readers may drop the alpha.
    virtual Frame render(const Frame& input, const FrameContext& frame_context, Needs needs) = 0;
};

/// The text of a shader effect.
struct ShaderText {
    /// The file of `fragment`, for messages and for what the shader imports.
    std::string path;
    std::string fragment;
    /// Both are empty if it has no vertex shader.
    std::string vertex_path;
    std::string vertex;

    bool operator==(const ShaderText&) const = default;
};

/// WebGL2 has none, and the build for it leaves out the files named *_gl.cpp.
#ifdef __EMSCRIPTEN__
inline constexpr bool has_compute_shaders = false;
#else
inline constexpr bool has_compute_shaders = true;
#endif

/// An effect as the registry lists it.
struct EffectType {
    using Factory = std::function<std::unique_ptr<Effect>(const Services&)>;

    std::string name;
    std::string description;
    /// The heading that it is listed under.
    std::string group;
    std::vector<ParamSpec> params;
    /// Empty where the effect cannot run.
    Factory make_cpu;
    Factory make_gl;
    /// For an effect that has both forms: whether its CPU form costs more than copying a frame to a GPU and
    /// back.
    bool prefers_gpu = false;

    /// What the renderer does to the input first. See Prefilter.
    enum class Prefiltering {
        none,
        /// While the parameter `autolight` is above 0, it holds still parts and corrects the light.
        light,
        /// For an effect that reads only luma. Its parameter `stable` says whether to hold still parts.
        lines
    };
    Prefiltering prefiltering = Prefiltering::none;
    /// How far that spreads each part of the picture over the tones. A look that has few needs more than a
    /// photograph does, and one that finds lines would only get more noise.
    static constexpr double usual_local_contrast = 0.8;
    double local_contrast = usual_local_contrast;

    /// For an effect whose result, with these values, has a size of its own.
    std::optional<Size> (*natural_size)(const Values&) = nullptr;

    /// Whether it makes a picture of its own, which the engine lays over the input.
    bool lies_over_input = false;
    /// Whether it reads FrameContext::audio.
    bool needs_audio = false;
    /// Set for a user's shader.
    std::shared_ptr<const ShaderText> source;
    /// Set for any shader: compiles it, or throws. make_gl does not compile again while the result is kept.
    std::function<std::shared_ptr<const void>(gl::Context&)> precompile;
};

}  // namespace gobo
