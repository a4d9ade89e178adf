#pragma once

#include "kernel/rows.hpp"
#include "lighting.hpp"

namespace gobo {

/// A Lighting's curves, interpolated across a picture for each row of nodes.
class CurveRows {
public:
    /// This costs little while the curves stay as they were.
    void update(const Lighting& next, Size picture);

    const Lighting& lighting() const { return lighting_; }
    Size size() const { return size_; }
    const std::int16_t* bends(int node_row, int knot) const {
        return rows_[node_row * Lighting::knot_count + knot];
    }

private:
    Lighting lighting_;
    Size size_;
    Rows<std::int16_t> fractions_;
    Rows<std::int16_t> rows_;
};

/// One thread's working rows.
struct LightScratch {
    Rows<std::int16_t> bends;
    Rows<std::int16_t> luma;
};

/// Lights rows `begin` to `end`. Without `color`, the chroma planes of a YUV output are left undefined.
void light_rows(const CurveRows& curves, const Frame& input, const Frame& output, bool color, int begin,
                int end, LightScratch& scratch);

/// Lights row `y` of a picture whose three channels are at full size, in place.
void light_row(const CurveRows& curves, bool is_rgb, int y, const std::array<std::int16_t*, 3>& channels,
               LightScratch& scratch);

}  // namespace gobo
