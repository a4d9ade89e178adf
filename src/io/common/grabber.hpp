#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "screen.hpp"

namespace gobo {

/// A connection to the system's desktop. Each call throws, with the remedy, if that cannot be captured.
class Grabber {
public:
    static std::unique_ptr<Grabber> open();

    virtual ~Grabber() = default;

    /// The primary one is first, and "all" is last.
    virtual std::vector<Monitor> monitors() const = 0;

    /// The monitor and the pointer, as rows of B, G, R and a spare byte. They last until the next call.
    virtual std::span<const std::uint8_t> grab(const Monitor& monitor) = 0;
};

}  // namespace gobo
