#pragma once

#include "params.hpp"

namespace gobo {

enum class Blend { normal, add, multiply, screen, overlay, difference, lighten, darken, replace };

/// What the text of `mask` asks for.
struct MaskChoice {
    enum class Kind { none, person, background, bright, dark, ellipse, rect, key, input, file };

    /// Throws a UsageError, with the nearest name.
    static MaskChoice parse(std::string_view text);

    bool is_of_person() const { return kind == Kind::person || kind == Kind::background; }

    Kind kind = Kind::none;
    Rgba key;
};

/// The parameters that every effect has beside its own.
struct LayerSettings {
    static const ParamTable<LayerSettings>& table();

    double mix;
    Blend blend;
    std::string mask;
    bool invert;
    double grow;
    double feather;
    Point center;
    Point size;
    double threshold;
    double tolerance;
    double spill;
    bool show;
    bool pinned;
};

/// Before a layer's parameter, it means that even where the effect has one of the same name.
inline constexpr std::string_view layer_prefix = "layer.";

/// In the table's order: with plain names, or with the prefix.
std::span<const ParamSpec> layer_params(bool prefixed = false);

/// Whether a parameter of the layer has any effect with this mask, so that a panel can leave out the rest.
bool applies_to_mask(std::string_view param, MaskChoice::Kind mask);

}  // namespace gobo
