#pragma once

#include "blur/plane_blur.hpp"
#include "chroma_key.hpp"
#include "effect.hpp"
#include "merger.hpp"
#include "person_mask.hpp"

namespace gobo {

/// The mix, blend and mask of one effect. It works on frames in memory. For each frame, the renderer calls
/// read_source() before any effect, and begin() and end() around this one.
class Layer {
public:
    /// With `lies_over`, the input shows where the effect's result is clear.
    Layer(Host& host, bool lies_over);

    /// Takes a value, or none for the default, for each of layer_params(). If it throws, the old ones hold.
    /// It allocates nothing for continuous values. Says whether the renderer's steps may have changed.
    bool configure(std::span<const std::optional<Value>> values);

    void forget() { tiles_.clear(); }

    /// Whether the effect's result is all that shows, so that there is nothing to do.
    bool is_plain() const;
    bool needs_person() const { return mask_.is_of_person(); }
    bool needs_source() const { return needs_person() || mask_.kind == MaskChoice::Kind::key; }
    bool shows_mask() const { return settings_.show && mask_.kind != MaskChoice::Kind::none; }

    FrameFormat output_format(const FrameFormat& input, const FrameFormat& result) const;
    /// For --explain: "mix 0.7, multiply, mask person".
    std::string describe() const;

    /// Gives the frame that the effects are to start from: `frame`, less a key's spill.
    Frame read_source(const Frame& source, const Frame& frame);

    /// Makes the mask. Null stands for the whole picture, which is what any mask that is not ready gives.
    const Plane* begin(const Frame& input, const FrameContext& frame_context, const PersonMask& person,
                       const Effect& effect);
    Frame end(const Frame& result);
    /// Text has no video to show between its glyphs, so there the other cells are blank.
    std::shared_ptr<const CellGrid> masked_cells(const std::shared_ptr<const CellGrid>& cells);

private:
    Merger::Settings merging() const;
    std::optional<PlaneView> selection(const Frame& input, const FrameContext& frame_context,
                                       const PersonMask& person);
    PlaneView from_picture(const Frame& picture, Size size);
    PlaneView adjusted(PlaneView selected);

    Host& host_;
    bool lies_over_;
    Values defaults_;
    Values values_;
    Values next_;
    LayerSettings settings_;
    MaskChoice mask_;
    /// Of a mask that is a file.
    std::vector<Frame> pictures_;

    Frame input_;
    /// The mask as it is applied. A shape's or a file's is kept until a setting or the frame's size changes.
    std::optional<PlaneView> applied_;
    std::optional<std::pair<Size, Size>> kept_for_;
    BytePlane selected_;
    BytePlane adjusted_;
    BytePlane room_;
    std::vector<std::uint8_t> tiles_;
    ChromaKey key_;
    PlaneResampler resample_;
    PlaneBlur feather_;
    Merger merge_;
    FramePool shown_;
    Pool<CellGrid> grids_;
};

}  // namespace gobo
