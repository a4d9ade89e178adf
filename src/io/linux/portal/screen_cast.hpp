#pragma once

#include <cstdint>
#include <memory>

#include "descriptor.hpp"
#include "stream.hpp"

namespace gobo {

/// A session of the desktop portal's org.freedesktop.portal.ScreenCast, which is the only way to see a
/// Wayland desktop. The sharing ends with it.
class ScreenCast {
public:
    /// The desktop asks its user for a monitor. Throws if they refuse, or once `stop` is set.
    explicit ScreenCast(const StopFlag& stop);
    ~ScreenCast();

    /// PipeWire's id for the video.
    std::uint32_t node() const { return node_; }

    /// A new socket to PipeWire, which may read that node. Throws once the user has stopped sharing.
    Descriptor connect() const;

private:
    class Portal;

    std::unique_ptr<Portal> portal_;
    std::string session_;
    std::uint32_t node_ = 0;
};

}  // namespace gobo
