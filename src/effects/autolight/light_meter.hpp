#pragma once

#include <array>
#include <optional>
#include <vector>

#include "effect.hpp"
#include "lighting.hpp"

namespace gobo {

/// A few thousand single pixels of a frame, evenly spread, in its own channels.
struct FrameSamples {
    /// Samples along the side of a tile, and tiles along the picture's longer side.
    static constexpr int tile = 4;
    static constexpr int max_tiles = 16;

    /// Sets the format and the size for this frame.
    void prepare(const FrameFormat& frame);
    /// The same, and reads the pixels from memory. Sample i of n is pixel (2i + 1) · side / 2n.
    void take(const Frame& frame);

    FrameFormat format;
    Size size;
    std::vector<Channels> pixels;
};

struct LightSettings {
    /// The share of the whole correction that is made.
    double amount = 1;
    double contrast = EffectType::usual_local_contrast;
    double white_balance = 1;
};

/// Works out the Lighting of each frame of a video.
///
/// Exposure brings the 99th percentile near white, and a gamma then lifts the subject to mid grey. About each
/// node, contrast-limited histogram equalisation (Pizer and others, 1987) shares out the tones. Pixels count
/// by their detail, so that a wall or a window takes few tones from a face.
class LightMeter {
public:
    /// `seconds` have passed since the last frame. It allocates only for a new format.
    const Lighting& measure(const FrameSamples& samples, const LightSettings& settings, double seconds);

private:
    /// The last piece of a curve runs on to white, and is the same everywhere.
    static constexpr int pieces = Lighting::knot_count - 1;
    static constexpr int max_tiles = FrameSamples::max_tiles * FrameSamples::max_tiles;
    using Slopes = std::array<double, pieces>;
    using Tint = std::array<double, 2>;

    struct Change {
        bool is_cut;
        /// How many times as bright most of the picture is as it was.
        double brightening;
    };

    void hold(const FrameSamples& samples);
    void read(const FrameSamples& samples);
    double flat_share(const FrameSamples& samples) const;
    Change compare_tiles(const FrameSamples& samples);
    void follow_exposure(double rate);
    void follow_tint(const FrameSamples& samples, double rate);
    void follow_contrast(double rate);
    /// Where each piece begins, and where the last ends, from 0 to 1.
    std::array<double, Lighting::knot_count> knots() const;
    void make_lighting(const LightSettings& settings);

    std::optional<FrameFormat> format_;
    /// The samples that are measured: each tile's as of its last real change, so that noise moves no curve.
    FrameSamples held_;
    Size size_;
    Size tiles_;
    /// For each sample: luma above black, how much it counts, and how near the middle it is.
    std::vector<std::uint8_t> luma_;
    std::vector<float> weights_;
    std::vector<float> central_;
    /// The 99th percentile, from 0 to 1.
    double brightest_ = 0;
    /// How far the picture is a camera's, and bright enough to correct, from 0 to 1.
    double correctable_ = 0;
    std::array<int, max_tiles> tile_sums_{};

    /// These follow the video smoothly.
    double stops_ = 0;
    double gamma_ = 1;
    Tint tint_{};
    std::array<Slopes, std::size_t{Lighting::max_nodes} * Lighting::max_nodes> slopes_{};

    Lighting lighting_;
};

}  // namespace gobo
