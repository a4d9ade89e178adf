#pragma once

#include <chrono>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "autolight/prefilter.hpp"
#include "layer.hpp"

namespace gobo {

enum class Backend { automatic, cpu, gl };

const char* backend_name(Device device);

/// Whether the source has its frames on the GPU, and whether a sink takes them there.
struct GpuEnds {
    bool input = false;
    bool output = false;
};

/// Where each effect runs. An effect that has both forms follows `backend`. Left to choose, it joins a
/// neighbour that is on a hardware GPU already; and with `seeks_gpu`, one that prefers a GPU goes there
/// alone. `has_hardware_gpu` is called only if the answer matters, since asking loads OpenGL.
std::vector<Device> assign_devices(std::span<const EffectType* const> types, Backend backend,
                                   const std::function<bool()>& has_hardware_gpu, GpuEnds ends = {},
                                   bool seeks_gpu = false);

/// One effect of a chain, made and configured.
struct Stage {
    std::shared_ptr<const EffectType> type;
    Device device;
    bool enabled = true;
    std::unique_ptr<Effect> effect;
    /// If the type asks for one.
    std::unique_ptr<Prefilter> prefilter;
    std::unique_ptr<Layer> layer;
    /// What the effect has now, what it has where nothing is set, and room for a change.
    Values values;
    Values defaults;
    Values next;
    /// Room for the spec's values, with what each modulator has come to in its place.
    std::vector<std::optional<Value>> resolved;

    std::chrono::nanoseconds clocked{};
    std::int64_t frames = 0;

    /// From the values that it has now.
    Prefilter::Settings prefilter_settings() const;
};

struct Step {
    /// `analyse` reads the source for the layers' masks. `mask` and `merge` go around an effect that needs
    /// them.
    enum class Kind { convert, upload, prefilter, render, download, analyse, mask, merge };

    Kind kind;
    /// Where the frame is after this step, and in what format.
    Device device;
    FrameFormat format;
    /// The stage that this step renders or prepares for.
    std::size_t stage;
};

struct PlanOptions {
    /// Whether YUV and RGB are converted on the GPU, which is slower than SIMD if that is software.
    bool recolor_on_gl = false;
    /// Whether the RGB that an effect has needed is to end as 4:2:0.
    bool yuv_out = false;
    /// Whether a first effect that is on the GPU has its prefilter there too. Otherwise a frame is
    /// prefiltered while it is in memory, which saves waiting for the GPU.
    bool prefilter_on_gl = false;
};

/// The fewest conversions and transfers that take a frame in memory through the stages and back.
std::vector<Step> plan_steps(std::span<const Stage> stages, FrameFormat input, PlanOptions options);

/// A line for each step, as --explain prints it.
std::string describe(std::span<const Step> steps, std::span<const Stage> stages);

}  // namespace gobo
