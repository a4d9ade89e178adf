#include "ascii.hpp"

#include <utility>

namespace gobo {

EffectType ascii_effect() {
    return {.name = "ascii",
            .description = "The picture as text, with its outlines drawn in | _ / \\ strokes",
            .params = AsciiSettings::table().specs(),
            .make_cpu = make_ascii_cpu,
            .make_gl = has_compute_shaders ? make_ascii_gl : nullptr};
}

void Ascii::configure(const Values& values) {
    AsciiSettings next = AsciiSettings::table().read(values);
    if (!glyphs_ || next.ramp != settings_.ramp || next.font != settings_.font ||
        next.cell_size() != settings_.cell_size()) {
        glyphs_ = GlyphSet(host_, next.ramp, next.font, next.cell_size());
    }
    settings_ = std::move(next);
    settings_changed_ = true;
}

void Ascii::adjust(const Values& values) {
    AsciiSettings::table().read_continuous(values, settings_);
    adjusted_ = true;
}

// No sample of shared chroma may straddle two cells.
bool Ascii::takes(Layout layout) const {
    const Size shared = FrameFormat{.layout = layout}.subsampling(1);
    const Size unit = cell_size().value_or(Size{1, 1});
    return unit.width % shared.width == 0 && unit.height % shared.height == 0;
}

FrameFormat Ascii::output_format(const FrameFormat& input) const {
    FrameFormat output = input;
    if (cell_size() && settings_.background.a < 255) output.alpha = true;
    return output;
}

std::optional<Size> Ascii::cell_size() const {
    if (settings_.view != AsciiSettings::View::result) return std::nullopt;
    return settings_.cell_size();
}

Frame Ascii::render(const Frame& input, const FrameContext& /*context*/, Needs needs) {
    const FrameFormat format = output_format(input.format);
    const bool forget = !plan_ || plan_->format != input.format || plan_->cell != settings_.cell_size();
    if (std::exchange(settings_changed_, false) || forget) {
        adopt(plan_.emplace(settings_, *glyphs_, input.format), format, forget);
    } else if (adjusted_) {
        plan_->adjust(settings_, *glyphs_);
        adopt(*plan_, format, false);
    }
    adjusted_ = false;
    Frame output = run(*plan_, input, format, needs.pixels || !cell_size());
    if (needs.cells && cell_size()) output.cells = cells();
    return output;
}

std::shared_ptr<const CellGrid> Ascii::cells() {
    const AsciiPlan& plan = *plan_;
    choices_.resize(plan.grid.width * static_cast<std::size_t>(plan.grid.height));
    read_choices(plan, choices_);

    const std::shared_ptr<CellGrid> grid = grids_.lend();
    grid->columns = plan.grid.width;
    grid->rows = plan.grid.height;
    grid->cell = plan.cell;
    grid->background = settings_.background;
    grid->repertoire = glyphs_->codes;
    grid->cells.resize(choices_.size());
    const YuvDecoder decode(plan.format.tags);
    for (std::size_t i = 0; i < choices_.size(); ++i) {
        const auto [ink, glyph] = choices_[i];
        Rgba color = settings_.foreground;
        if (!plan.mono) color = plan.format.is_rgb() ? Rgba{ink[0], ink[1], ink[2]} : decode(ink);
        color.a = static_cast<std::uint8_t>((settings_.foreground.a * ink[3] + 127) / 255);
        grid->cells[i] = {glyphs_->codes[glyph], color};
    }
    return grid;
}

}  // namespace gobo
