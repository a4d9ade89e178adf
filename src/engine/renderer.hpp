#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "chain_edit.hpp"
#include "plan.hpp"

namespace gobo {

struct RendererOptions {
    Backend backend = Backend::automatic;
    int threads = 1;
    /// Every output is text, so parameters take their `initial_for_text`.
    bool text_only = false;
    /// Every output would turn RGB into 4:2:0, so the chain does that to what a shader has drawn.
    bool yuv_out = false;
    GpuEnds gpu_ends;
    /// The names of the second inputs that there are.
    std::vector<std::string> inputs;
    /// Without it the frames are blank, so a first effect has nothing to lie over, and keeps its alpha.
    bool has_video = true;
};

struct EffectTime {
    std::string name;
    Device device;
    /// The mean for a frame: by timer queries on a GPU, and otherwise by the clock.
    double milliseconds;
    /// How many frames that is over, and its EffectSpec's id.
    std::int64_t frames = 0;
    int id = 0;
};

/// Runs a chain on frames, with the conversions and transfers between its effects. Every front end renders
/// through this. It belongs to one thread.
class Renderer {
public:
    /// Gives the finished frame, where it is needed, waiting for the GPU if it must. The renderer must
    /// outlive it.
    using Pending = std::function<Frame()>;

    /// Throws if an effect cannot be made, or cannot use its values.
    Renderer(const ChainSpec& chain, const RendererOptions& options, Host& host);
    ~Renderer();

    /// Changes the chain for the next frame, or throws and leaves it as it was. An effect that keeps its
    /// position is given its new values, and is not made again. If only continuous values differ, nothing is
    /// allocated.
    void load(const ChainSpec& chain);
    void apply(std::span<const ChainEdit> edits);
    void apply(const ChainEdit& change) { apply({&change, 1}); }

    /// For the chains that are loaded from now on.
    void set_inputs(std::vector<std::string> names) { options_.inputs = std::move(names); }

    /// Makes the kernel effects and the masks draw the next frame as if it were the first.
    void reset_memory();

    const ChainSpec& chain() const { return chain_; }
    ThreadPool& threads() { return threads_; }
    std::span<const Stage> stages() const { return stages_; }

    /// The size of a character cell, if the last effect gives cells.
    std::optional<Size> cell_size() const;

    /// That of each effect, in order.
    std::vector<Memory> memories() const;

    /// Whether frames come back from the GPU, so that it pays to start the next before waiting for this one.
    bool ends_on_gpu() const;

    /// Whether a frame that comes as a texture must have its planes too.
    bool starts_in_memory() const;

    FrameFormat output_format(const FrameFormat& input) const;
    std::string explain(const FrameFormat& input) const;

    /// The frame's format may differ from the last one's. Modulators may change the result's layout and
    /// alpha, and the size of its cells.
    Pending start(const Frame& frame, const FrameContext& frame_context, Needs needs = {});

    std::vector<EffectTime> times();

private:
    struct Gpu;

    Pending run_steps(Frame frame, const FrameContext& frame_context, Needs needs);
    Frame render(const Step& step, const Frame& frame, const FrameContext& frame_context, Needs needs);

    std::vector<Step> plan_for(const FrameFormat& input) const;
    Frame convert(const Step& step, Frame frame);
    Frame analyse(const Frame& source);
    std::vector<Device> choose_devices(const ChainSpec& chain,
                                       std::vector<std::shared_ptr<const void>>& programs);
    std::vector<Stage> make_stages(const ChainSpec& chain);
    /// Moves every effect that has a CPU form there, for good, and says why.
    void give_up_compute(const std::string& cause);
    void make_effect(Stage& stage);
    void configure(std::size_t index, const EffectSpec& effect);
    /// Fills the stage's `resolved`, and gives the layer's part of that.
    std::span<const std::optional<Value>> resolve(Stage& stage, const EffectSpec& effect) const;
    void modulate(const Frame& frame, const FrameContext& frame_context);
    bool plan_holds(std::size_t index) const;
    /// The last that is enabled, or null.
    const Stage* last_stage() const;

    RendererOptions options_;
    Host& host_;
    ThreadPool threads_;
    std::unique_ptr<Gpu> gpu_;
    bool may_compute_ = true;
    /// Unknown until it matters.
    std::optional<bool> has_hardware_gpu_;
    ChainSpec chain_;
    /// Room for apply().
    ChainSpec edited_;
    std::vector<Stage> stages_;
    PersonMask person_{host_};

    /// Those of the last frame.
    std::optional<ModulatorInputs> modulator_inputs_;
    std::optional<Size> last_size_;
    std::optional<FrameFormat> planned_for_;
    std::vector<Step> steps_;
    /// For conversions to RGB, and for the others.
    std::array<FramePool, 2> converted_;
};

}  // namespace gobo
