#pragma once

#include <string>
#include <vector>

#include "endpoints.hpp"

namespace gobo::studio {

struct SourceDevice {
    Endpoint::Kind kind = Endpoint::Kind::camera;
    std::string label;
    /// As gobo run's INPUT.
    std::string input;
    /// Why it cannot be used, if that is known.
    std::string problem;

    bool operator==(const SourceDevice&) const = default;
};

/// Cameras, other programs and monitors. Looking starts none of them. Gobo's own outputs are left out, as
/// reading one would feed it to itself.
std::vector<SourceDevice> find_devices(bool feeding_vcam);

}  // namespace gobo::studio
