#pragma once

#include "frame.hpp"
#include "params.hpp"
#include "row_writer.hpp"

namespace gobo {

/// The ink and the paper of a line drawing.
struct TwoColors {
    /// One that is clear takes the other's colour, so that a soft edge has no fringe.
    TwoColors(Rgba given_ink, Rgba given_paper) : ink(given_ink), paper(given_paper) {
        if (paper.a == 0) paper = {ink.r, ink.g, ink.b, 0};
        if (ink.a == 0) ink = {paper.r, paper.g, paper.b, 0};
    }

    bool has_alpha() const { return ink.a < 255 || paper.a < 255; }

    /// Whether luma alone draws them.
    bool is_grey() const {
        return ink.r == ink.g && ink.g == ink.b && paper.r == paper.g && paper.g == paper.b;
    }

    Rgba ink;
    Rgba paper;
};

inline RowWriter::Kind kind_for(const TwoColors& colors) {
    return colors.has_alpha() ? RowWriter::translucent
           : colors.is_grey() ? RowWriter::grey
                              : RowWriter::color;
}

inline ParamSpec stable_lines_param() {
    return {.name = "stable",
            .type = ParamType::boolean,
            .initial = "true",
            .help = "Keep the lines where the video is still"};
}

}  // namespace gobo
