#pragma once

#include "byte_plane.hpp"
#include "thread_pool.hpp"

namespace gobo {

/// A copy of a frame for PlaneSampler. Each sample is followed by the one below it, so one read
/// of four bytes gives all that a bilinear filter needs.
class SampledPlanes {
public:
    /// Y, Cb and Cr as they are.
    void copy_yuv(const Frame& frame, ThreadPool& threads);

    /// Red, green and blue times alpha; and alpha, if the frame has it. These have a border of zeros, one
    /// sample wide.
    void copy_rgb(const Frame& frame, ThreadPool& threads);

    const PlaneView& operator[](int plane) const { return views_.at(plane); }

private:
    void resize(int plane, Size size);

    std::array<BytePlane, 4> planes_;
    std::array<PlaneView, 4> views_;
};

}  // namespace gobo
