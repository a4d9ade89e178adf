#pragma once

#include <array>
#include <vector>

#include "ascii_settings.hpp"
#include "glyph_set.hpp"
#include "kernel/direction.hpp"
#include "kernel/gaussian.hpp"

namespace gobo {

/// The settings as integers and tables for one format. The CPU and GL forms follow it to the letter:
///
///  1. Luma is averaged over squares of `step` pixels into samples. A sample is on a line where its wide
///     blur exceeds its narrow one by more than `line_threshold`.
///  2. Sobel on that map of 0 and 1 gives a direction to the samples at a line's sides. A lone corner,
///     where |gx| = |gy| = 1, has none.
///  3. Those samples vote in their cell, and last frame's stroke starts `bonus` votes ahead. The commonest
///     direction's lead is its votes less those at a right angle to it, so that fur or grass has little.
///     It wins with a lead of `needed`, unless a neighbour beside the stroke leads the same way by more (or,
///     for an odd cell, as much): a line on a border between cells is drawn once. The cell's mean colour
///     replaces the held one if a channel differs by more than `deadband`.
///  4. The cell takes its winner's stroke, or else the glyph for its held luma, in its boosted held colour.
struct AsciiPlan {
    AsciiPlan(const AsciiSettings& settings, const GlyphSet& glyphs, const FrameFormat& input);

    /// Takes new continuous settings, without allocating.
    void adjust(const AsciiSettings& settings, const GlyphSet& glyphs);

    FrameFormat format;
    AsciiSettings::View view;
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
    int deadband;

    std::array<int, 256> glyph_for_luma{};
    int first_stroke;

    /// Ink is `foreground` if `mono`. Otherwise, with c = (held − black)·128 in each channel,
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

    /// For each glyph, ink laid over the background with straight alpha: how far each pixel's colour is
    /// from the background toward the ink, and its alpha.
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
