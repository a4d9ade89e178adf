#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gobo/engine.hpp"
#include "plan.hpp"
#include "registry.hpp"

namespace gobo {

struct ChainOptions {
    Backend backend = Backend::automatic;
    int threads = 1;
    /// Every output is text, so parameters take their `initial_for_text`.
    bool text_only = false;
    /// Every output would turn RGB into 4:2:0, so the chain does that to what a shader has drawn.
    bool yuv_out = false;
    GpuEnds gpu_ends;
    Registry registry = builtin_effects();
};

struct EffectTime {
    std::string name;
    Place place;
    /// The mean for a frame: by timer queries on a GPU, and otherwise by the clock.
    double milliseconds;
};

/// A list of effects, and the conversions and transfers between them. It belongs to the render thread.
class Chain {
public:
    static constexpr std::size_t max_effects = 64;

    /// Gives the finished frame, where it is needed, waiting for the GPU if it must. The chain must outlive
    /// it.
    using Pending = std::function<Frame()>;

    using Assignment = std::pair<std::string, std::string>;

    /// Throws if any name, value or asset is bad. A message begins with that effect's entry in `origins`,
    /// if it has one.
    Chain(std::span<const EffectRequest> effects, const ChainOptions& options, Host& host,
          std::span<const std::string> origins = {});
    ~Chain();

    // If one of these throws, the chain is as it was.

    /// An effect whose place and values stay the same keeps its memory of earlier frames.
    void replace(std::span<const EffectRequest> effects, std::span<const std::string> origins = {});
    void set(std::size_t index, std::span<const Assignment> params);
    void set(std::size_t index, const std::string& parameter, const std::string& value);
    void enable(std::size_t index, bool enabled);
    /// Puts a shader's new text in the place of its old. Values that no longer suit go back to their
    /// defaults.
    void reload(const std::shared_ptr<const EffectType>& shader);
    /// Makes the kernel effects forget earlier frames, so that they draw the next one as if it were the
    /// first.
    void forget();

    ThreadPool& threads() { return threads_; }
    std::span<const Stage> stages() const { return stages_; }
    std::vector<EffectRequest> requests() const;

    /// The size of a character cell, if the last effect gives cells.
    std::optional<Size> cell_size() const;

    /// Whether frames come back from the GPU, so that it pays to start the next before waiting for this one.
    bool ends_on_gpu() const { return last_stage() != nullptr && last_stage()->place == Place::gl; }

    /// Whether any effect reads the sound.
    bool listens() const;

    FrameFormat output_format(const FrameFormat& input) const;
    std::string explain(const FrameFormat& input) const;

    /// The frame's format may differ from the last one's.
    Pending start(Frame frame, const Moment& moment, Needs needs = {});

    std::vector<EffectTime> times();

private:
    struct Gpu;

    Frame render(const Step& step, const Frame& frame, const Moment& moment, Needs needs);

    std::vector<Step> plan_for(const FrameFormat& input) const;
    Frame convert(const Step& step, Frame frame);
    std::unique_ptr<Effect> make_effect(const Stage& stage);
    Stage& stage_at(std::size_t index);
    /// The last that is enabled, or null.
    const Stage* last_stage() const;

    ChainOptions options_;
    Host& host_;
    ThreadPool threads_;
    std::unique_ptr<Gpu> gpu_;
    std::vector<Stage> stages_;

    std::optional<Size> last_size_;
    std::optional<FrameFormat> planned_for_;
    std::vector<Step> steps_;
    /// For conversions to RGB, and for the others.
    std::array<FramePool, 2> converted_;
};

}  // namespace gobo
