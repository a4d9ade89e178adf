#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "ascii_settings.hpp"
#include "autolight/lighting.hpp"
#include "glyph_set.hpp"
#include "kernel/direction.hpp"
#include "kernel/gaussian.hpp"

namespace gobo {

/// What was chosen for one cell. The colours are in the frame's own channels, with the cell's mean alpha.
struct CellChoice {
    Channels ink;
    Channels ground;
    std::uint32_t glyph;
};

/// The settings as integers and tables for one format. The CPU and GL forms follow it to the letter:
///
///  1. Luma is averaged over squares of `step` pixels into samples. A sample is on a line where its wide
///     blur exceeds its narrow one by more than `line_threshold`.
///  2. Sobel on that map of 0 and 1 gives a direction to the samples at a line's sides. A lone corner,
///     where |gx| = |gy| = 1, has none.
///  3. Those samples vote in their cell, and last frame's stroke starts `bonus` votes ahead. The commonest
///     direction's lead is its votes less those at a right angle to it, so that fur or grass has little.
///     It wins with a lead of `needed`, unless a neighbour beside the stroke leads the same way by more (or,
///     for an odd cell, as much): a line on a border between cells is drawn once. With `by_shape`, it must
///     also be on a long outline.
///  4. The cells' mean colours are lit as a small picture. A cell's colour and tilts replace the held ones if
///     a channel, or half a tilt, differs by more than `deadband`.
///  5. The cell takes its winner's stroke, or else the glyph for its held luma and tilts, in its boosted held
///     colour, on a ground tinted with that colour.
///
/// For a mosaic, MosaicFitter takes the place of all these.
struct AsciiPlan {
    AsciiPlan(const AsciiSettings& settings, const GlyphSet& glyphs, const FrameFormat& input);

    /// Takes new continuous settings, without allocating.
    void adjust(const AsciiSettings& settings, const GlyphSet& glyphs);

    /// Takes the next frame's light, or none.
    void light(const AsciiSettings& settings, const Lighting* next);

    FrameFormat format;
    AsciiSettings::View view;
    bool is_mosaic;
    Size cell;
    /// Columns and rows of cells, partial ones included.
    Size grid;

    bool edges;
    /// 2 where the cell allows: a quarter of the work, less noise, and lines on the scale of a glyph.
    int step;
    Size samples;
    Size samples_a_cell;
    GaussianPair blurs;
    int line_threshold = 0;
    int needed;
    int bonus;
    int deadband = 0;

    /// For each Direction, the way along a stroke and the way across it, in cells. An outline is long if
    ///
    ///  - it parts two areas: at the cell, and at `along` to either side, the lit luma at +`across` and at
    ///    −`across` differs the same way by more than `outline_step`, or 3/4 of that for last frame's stroke;
    ///    or
    ///  - it runs straight: the cells at 1 and 2 times `along` to either side have the same leader, with a
    ///  lead
    ///    of `needed`.
    ///
    /// Past the border, luma repeats and there are no votes. Eyes and lips pass neither test.
    struct Outline {
        Size along;
        Size across;
    };
    static constexpr std::array<Outline, direction_count> outlines{
        {{{0, 3}, {2, 0}}, {{3, 0}, {0, 2}}, {{2, -2}, {2, 2}}, {{2, 2}, {2, -2}}}};
    static constexpr int outline_reach = 6;
    int outline_step;

    std::optional<Lighting> lighting;

    /// Whole cells have ShapeTable's tilts: differences of the quarters' luma totals, divided by twice a
    /// quarter's area and cut toward 0, and then clamp(mul_q15(128 · tilt, light_gain), −255, 255). The glyph
    /// is
    ///
    ///     shapes[glyph_for_luma[luma] + Σ stride · clamp(mul_q15(64 · tilt, tilt_factor), −reach, reach)]
    ///
    /// Without `by_shape`, there are no tilts and the glyph is glyph_for_luma[luma].
    bool by_shape;
    int light_gain = 256;
    std::array<int, 3> tilt_factors{};
    std::span<const std::uint8_t> shapes;
    std::array<int, 256> glyph_for_luma{};
    int first_stroke;

    /// With `mono`, the ink and the ground are blended from the background toward `foreground`, by
    /// 255 − blend(shading, 0, tone) and by blend(0, fill, tone). A stroke's ink is not shaded. Otherwise the
    /// ground is blended toward the held colour by `fill`.
    std::array<int, 256> tone_for_luma{};
    int fill = 0;
    int shading = 0;

    /// Without `mono`, and with c = (held − black)·128 in each channel,
    ///
    ///     peak = the largest over the rows of `to_rgb` of Σ mul_q15(c, row), clamped to a byte
    ///     ink  = black + mul_q15(c, gain[peak]), clamped to a byte
    ///
    /// which scales red, green and blue alike without leaving YUV. A stroke uses gain[256 + peak].
    bool mono;
    Channels foreground{};
    Channels background{};
    Channels black;
    std::array<std::array<int, 3>, 3> to_rgb{};
    std::array<int, 512> gain{};

    /// For each glyph, ink laid over the ground with straight alpha: how far each pixel's colour is
    /// from the ground toward the ink, and its alpha.
    std::vector<Mask> weights;
    std::vector<Mask> alphas;
    /// The weights at the size of the chroma planes. Where a sample is shared between ink and background,
    /// it leans toward the ink, which a plain mean would leave grey.
    std::vector<Mask> chroma_weights;

    /// For the views: a colour for each Direction, black for none, and then white for a line.
    std::array<Channels, direction_count + 2> view_colors{};

    bool shows_samples() const {
        return view == AsciiSettings::View::lines || view == AsciiSettings::View::directions;
    }
};

}  // namespace gobo
