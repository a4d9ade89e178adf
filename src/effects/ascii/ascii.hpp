#pragma once

#include <optional>

#include "ascii_plan.hpp"
#include "effect.hpp"

namespace gobo {

/// What the CPU and GL forms share: the settings, the glyphs, and the plan for the current format.
class Ascii : public Effect {
public:
    explicit Ascii(Host& host) : host_(host) {}

    void configure(const Values& values) final;
    void adjust(const Values& values) final;
    bool takes(Layout layout) const final;
    FrameFormat output_format(const FrameFormat& input) const final;
    std::optional<Size> cell_size() const final;
    Memory memory() const final { return settings_.hysteresis ? Memory::fades : Memory::none; }
    Frame render(const Frame& input, const FrameContext& frame_context, Needs needs) final;

protected:
    /// What was chosen for one cell. The ink is in the frame's own channels, with the cell's mean alpha.
    struct Choice {
        Channels ink;
        std::uint32_t glyph;
    };

    /// Called before the first frame of each new or adjusted plan. With `forget`, the held cells no longer
    /// apply.
    virtual void adopt(const AsciiPlan& plan, const FrameFormat& output, bool forget) = 0;

    /// Chooses every cell, and draws them if `pixels`.
    virtual Frame run(const AsciiPlan& plan, const Frame& input, const FrameFormat& output, bool pixels) = 0;

    /// What run() chose, row by row.
    virtual void read_choices(const AsciiPlan& plan, std::span<Choice> choices) = 0;

private:
    std::shared_ptr<const CellGrid> cells();

    Host& host_;
    AsciiSettings settings_{};
    std::optional<GlyphSet> glyphs_;
    std::optional<AsciiPlan> plan_;
    bool settings_changed_ = false;
    bool adjusted_ = false;
    std::vector<Choice> choices_;
    Pool<CellGrid> grids_;
};

std::unique_ptr<Effect> make_ascii_cpu(const Services& services);
std::unique_ptr<Effect> make_ascii_gl(const Services& services);

}  // namespace gobo
