#pragma once

#include "painter.hpp"

/// The things in the scene, each drawn around its painter's origin. Angles are in radians.
namespace gobo::demo {

/// Near black, for silhouettes.
inline constexpr Color ink = rgb(0x0a0620);

/// One unit tall, standing on the origin, with flanks near 45 degrees.
void paint_mountain(const Painter& painter, Color lit, Color shaded);

/// One unit tall, on a rock that ends 0.3 units below the origin. The beam points right at a `bearing` of 0.
void paint_lighthouse(const Painter& painter, float bearing);

/// The envelope is centred on the origin, with a radius of one unit. `spin` is from 0 to a turn.
void paint_balloon(const Painter& painter, float spin);

/// One unit tall, afloat on the origin.
void paint_boat(const Painter& painter, float flutter);

/// Two units from tip to tip.
void paint_bird(const Painter& painter, float beat);

}  // namespace gobo::demo
