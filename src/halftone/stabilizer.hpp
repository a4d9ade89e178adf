#pragma once

#include "dot_search.hpp"
#include "method.hpp"
#include "temporal_filter.hpp"

namespace gobo::halftone {

/// Makes the passes of a video so that what is still keeps its dots. Every pass is of the held input.
///
///  - A pattern needs no more than that.
///  - Diffusion to levels that is true to tone starts from the last frame's dots. Tiles that have moved
///    far take the kernel's fresh dots, and DotSearch corrects the rest.
///  - Any other diffusion runs again, and each still pixel leans toward its last output.
template <class Quantizer>
class Stabilizer {
public:
    using Index = typename Quantizer::Index;

    Stabilizer(int black, int white) : filter_(black, white) {}

    /// Still dots would not follow a change of strength or noise. This frees a share of them, in the order of
    /// the scan, from where the last share ended.
    void release(double share) { to_release_ += share; }

    void run(Method& method, Pass<Quantizer> pass, const Workers& workers);

private:
    /// Says whether there were any.
    bool mark_released();
    bool mark_moved_tiles();
    void search(Method& method, const Pass<Quantizer>& pass, const Workers& workers);

    TemporalFilter filter_;
    Plane<Index> last_;
    /// Whether `last_` is the last frame's, which it is only after diffusion.
    bool has_last_ = false;
    /// Of each tile since it was renewed.
    std::vector<int> movement_;
    DotSearch search_;
    double to_release_ = 0;
    int released_ = 0;
};

}  // namespace gobo::halftone
