#pragma once

#include <optional>

#include "ascii_plan.hpp"
#include "autolight/light_meter.hpp"
#include "effect.hpp"
#include "mosaic_fit.hpp"

namespace gobo {

/// What the CPU and GL forms share: the settings, the glyphs, and the plan for the current format.
class Ascii : public Effect {
public:
    explicit Ascii(const Services& services) : host_(services.host), fitter_(services.threads) {}

    void configure(const Values& values) final;
    void adjust(const Values& values) final;
    bool takes(Layout layout) const final;
    FrameFormat output_format(const FrameFormat& input) const final;
    std::optional<Size> cell_size() const final;
    Memory memory() const final { return settings_.hysteresis || lights() ? Memory::fades : Memory::none; }
    Frame render(const Frame& input, const FrameContext& frame_context, Needs needs) final;

protected:
    /// Called before the first frame of each new or adjusted plan. With `forget`, the held cells no longer
    /// apply.
    virtual void adopt(const AsciiPlan& plan, const FrameFormat& output, bool forget) = 0;

    /// Chooses every cell, and draws them if `pixels`.
    virtual Frame run(const AsciiPlan& plan, const Frame& input, const FrameFormat& output, bool pixels) = 0;

    /// What run() chose, row by row.
    virtual void read_choices(const AsciiPlan& plan, std::span<CellChoice> choices) = 0;

    /// Draws cells that were chosen elsewhere.
    virtual Frame draw(const AsciiPlan& plan, std::span<const CellChoice> choices, const Frame& input,
                       const FrameFormat& output) = 0;

    virtual void take_samples(const Frame& input, FrameSamples& samples) = 0;
    virtual Frame in_memory(const Frame& input) = 0;

private:
    bool lights() const { return settings_.autolight > 0 && !settings_.is_mosaic(); }
    std::shared_ptr<const CellGrid> cells();

    Host& host_;
    AsciiSettings settings_{};
    std::optional<GlyphSet> glyphs_;
    std::optional<AsciiPlan> plan_;
    bool settings_changed_ = false;
    bool adjusted_ = false;
    FrameSamples samples_;
    LightMeter meter_;
    MosaicFitter fitter_;
    std::vector<CellChoice> choices_;
    Pool<CellGrid> grids_;
};

std::unique_ptr<Effect> make_ascii_cpu(const Services& services);
std::unique_ptr<Effect> make_ascii_gl(const Services& services);

}  // namespace gobo
