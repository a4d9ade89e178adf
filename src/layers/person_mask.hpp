#pragma once

#include "byte_plane.hpp"
#include "host.hpp"

namespace gobo {

/// The person in a chain's source, before any look. Every layer shares it.
class PersonMask {
public:
    explicit PersonMask(Host& host);
    ~PersonMask();

    /// For each frame. The work is not done again for the same pixels.
    void update(const Frame& source);
    void forget();

    /// Nothing while the model is not ready, has failed or finds nobody.
    const std::optional<PlaneView>& mask() const { return found_; }

private:
    struct Vision;

    Host& host_;
    std::unique_ptr<Vision> vision_;
    FrameIdentity last_;
    BytePlane mask_;
    std::optional<PlaneView> found_;
    bool has_failed_ = false;
};

}  // namespace gobo
