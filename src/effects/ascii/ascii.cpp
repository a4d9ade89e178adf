#include "ascii.hpp"

#include <algorithm>
#include <utility>

namespace gobo {

EffectType ascii_effect() {
    return {.name = "ascii",
            .description = "The picture as text, with its outlines drawn in | _ / \\ strokes",
            .group = "Stylize",
            .params = AsciiSettings::table().specs(),
            .make_cpu = make_ascii_cpu,
            .make_gl = has_compute_shaders ? make_ascii_gl : nullptr};
}

void Ascii::configure(const Values& values) {
    AsciiSettings next = AsciiSettings::table().read(values);
    if (!glyphs_ || !GlyphSet::serves_both(settings_, next)) {
        glyphs_ = GlyphSet(host_, next);
        fitter_.forget();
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
    if (cell_size() && !settings_.is_mosaic() && settings_.background.a < 255) output.alpha = true;
    return output;
}

std::optional<Size> Ascii::cell_size() const {
    if (settings_.view != AsciiSettings::View::result) return std::nullopt;
    return settings_.cell_size();
}

Frame Ascii::render(const Frame& input, const FrameContext& frame_context, Needs needs) {
    const FrameFormat format = output_format(input.format);
    const bool forget = !plan_ || plan_->format != input.format || plan_->cell != settings_.cell_size() ||
                        plan_->by_shape == glyphs_->shapes.glyphs.empty();
    if (forget) fitter_.forget();
    if (std::exchange(settings_changed_, false) || forget) {
        adopt(plan_.emplace(settings_, *glyphs_, input.format), format, forget);
    } else if (adjusted_) {
        plan_->adjust(settings_, *glyphs_);
        adopt(*plan_, format, false);
    }
    adjusted_ = false;
    AsciiPlan& plan = *plan_;
    if (lights()) take_samples(input, samples_);
    plan.light(settings_, lights() ? &meter_.measure(samples_, {.amount = settings_.autolight},
                                                     to_seconds(frame_context.dt))
                                   : nullptr);

    const bool wants_cells = needs.cells && cell_size();
    if (wants_cells || glyphs_->mosaic)
        choices_.resize(plan.grid.width * static_cast<std::size_t>(plan.grid.height));
    Frame output{.format = format};
    if (glyphs_->mosaic) {
        fitter_.fit(plan, *glyphs_->mosaic, in_memory(input), choices_);
        if (needs.pixels) output = draw(plan, choices_, input, format);
    } else {
        output = run(plan, input, format, needs.pixels || !cell_size());
        if (wants_cells) read_choices(plan, choices_);
    }
    if (wants_cells) output.cells = cells();
    return output;
}

std::shared_ptr<const CellGrid> Ascii::cells() {
    const AsciiPlan& plan = *plan_;
    const std::shared_ptr<CellGrid> grid = grids_.lend();
    grid->columns = plan.grid.width;
    grid->rows = plan.grid.height;
    grid->cell = plan.cell;
    grid->background = settings_.background;
    grid->repertoire = glyphs_->codes;
    grid->cells.resize(choices_.size());
    const YuvDecoder decode(plan.format.tags);
    // What the user typed is given back exactly, though YUV cannot hold every colour.
    const auto color_of = [&](const Channels& color, int alpha) {
        const auto is = [&](const Channels& other) {
            return color[0] == other[0] && color[1] == other[1] && color[2] == other[2];
        };
        Rgba rgb = is(plan.background)    ? settings_.background
                   : is(plan.foreground)  ? settings_.foreground
                   : plan.format.is_rgb() ? Rgba{color[0], color[1], color[2]}
                                          : decode(color);
        rgb.a = static_cast<std::uint8_t>((alpha * color[3] + 127) / 255);
        return rgb;
    };
    const bool opaque = grid->is_mosaic = glyphs_->mosaic.has_value();
    grid->inked_regions.clear();
    if (const std::optional<Mosaic>& mosaic = glyphs_->mosaic) {
        grid->regions = mosaic->regions;
        for (const Mosaic::Symbol& symbol : mosaic->symbols) grid->inked_regions.push_back(symbol.ink);
    }
    for (std::size_t i = 0; i < choices_.size(); ++i) {
        const auto& [ink, ground, glyph] = choices_[i];
        Cell& cell =
            grid->cells[i] = {glyphs_->codes[glyph], color_of(ink, opaque ? 255 : settings_.foreground.a),
                              color_of(ground, opaque ? 255 : settings_.background.a)};
        cell.ground_alpha = cell.ground.a;
        if (cell.ground.a < 128 || (!opaque && plan.fill == 0)) cell.ground = settings_.background;
    }
    return grid;
}

}  // namespace gobo
