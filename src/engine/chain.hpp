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

    /// Gives the finished frame, in memory, waiting for the GPU if it must. The chain must outlive it.
    using Pending = std::function<Frame()>;

    /// Throws if any name, value or asset is bad.
    Chain(std::span<const EffectRequest> effects, const ChainOptions& options, Host& host);
    ~Chain();

    /// If this throws, the effect is as it was.
    void set(std::size_t index, std::string_view parameter, std::string_view value);

    /// The size of a character cell, if the last effect gives cells.
    std::optional<Size> cell_size() const;

    /// Whether frames come back from the GPU, so that it pays to start the next before waiting for this one.
    bool ends_on_gpu() const { return !stages_.empty() && stages_.back().place == Place::gl; }

    FrameFormat output_format(const FrameFormat& input) const;
    std::string explain(const FrameFormat& input) const;

    /// The frame is in memory. Its format may differ from the last one's.
    Pending start(Frame frame, const Moment& moment, Needs needs = {});

    std::vector<EffectTime> times();

private:
    struct Gpu;

    Frame render(const Step& step, const Frame& frame, const Moment& moment, Needs needs);

    ThreadPool threads_;
    std::unique_ptr<Gpu> gpu_;
    std::vector<Stage> stages_;

    std::optional<FrameFormat> planned_for_;
    std::vector<Step> steps_;
    FramePool converted_;

    std::vector<std::chrono::nanoseconds> clocked_;
    std::int64_t frames_ = 0;
};

}  // namespace gobo
