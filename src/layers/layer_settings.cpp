#include "layer_settings.hpp"

#include <algorithm>

#include "fail.hpp"
#include "text.hpp"

namespace gobo {
namespace {

/// In the order of MaskChoice::Kind.
const std::vector<std::string>& mask_names() {
    static const std::vector<std::string> names{"none", "person",  "background", "bright",
                                                "dark", "ellipse", "rect",       "key:00ff00"};
    return names;
}

}  // namespace

MaskChoice MaskChoice::parse(std::string_view text) {
    if (text.empty()) return {};
    if (input_name(text)) return {Kind::input};
    if (!is_plain_name(text)) return {Kind::file};
    const std::string word = lower_case(text);
    if (word.starts_with("key:")) {
        const ParamSpec color{.name = "the key of mask", .type = ParamType::color};
        return {Kind::key, std::get<Rgba>(color.parse(word.substr(4)))};
    }
    const auto found = std::ranges::find(mask_names(), word);
    if (found == mask_names().end()) {
        fail<UsageError>(
            "mask cannot be '{}'; {}{}", text, suggest(word == "key" ? "key:00ff00" : word, mask_names()),
            nearest_name(word, mask_names()) != nullptr || word == "key" ? "" : ", or give @INPUT or ./FILE");
    }
    return {static_cast<Kind>(found - mask_names().begin())};
}

const ParamTable<LayerSettings>& LayerSettings::table() {
    using S = LayerSettings;
    using enum ParamType;
    // clang-format off
    static const ParamTable<S> params{
        {&S::mix, {.name = "mix", .type = real, .initial = "1", .min = 0, .max = 1,
            .help = "How much of the effect shows; the rest is the picture before it"}},
        {&S::blend, {.name = "blend", .type = choice, .initial = "normal",
            .choices = {"normal", "add", "multiply", "screen", "overlay", "difference", "lighten", "darken", "replace"},
            .help = "How the effect's colours meet those of the picture before it. With replace, that does not show through an overlay or a generator"}},
        {&S::mask, {.name = "mask", .type = file, .initial = "none", .choices = mask_names(),
            .help = "Where the effect applies. A picture, or @NAME for a second input, selects what is white or, if it has alpha, opaque",
            .is_path = [](std::string_view name) { return !is_plain_name(name); }, .takes_input = true,
            .check_name = [](std::string_view name) { MaskChoice::parse(name); }}},
        {&S::invert, {.name = "mask_invert", .label = "Invert", .type = boolean, .initial = "false",
            .help = "Apply the effect outside the mask instead"}},
        {&S::grow, {.name = "mask_grow", .label = "Grow", .type = real, .initial = "0", .min = -128, .max = 128, .unit = "px",
            .help = "Widens the part that has the effect; below 0, narrows it"}},
        {&S::feather, {.name = "mask_feather", .label = "Feather", .type = real, .initial = "0", .min = 0, .max = 256, .unit = "px",
            .help = "Softens the mask's edge, as a blur of this radius"}},
        {&S::center, {.name = "mask_center", .label = "Centre", .type = point, .initial = "0.5,0.5",
            .help = "The middle of an ellipse or rect"}},
        {&S::size, {.name = "mask_size", .label = "Size", .type = point, .initial = "0.5,0.7",
            .help = "The width and height of an ellipse or rect, as shares of the frame's"}},
        {&S::threshold, {.name = "mask_threshold", .label = "Threshold", .type = real, .initial = "0.5", .min = 0, .max = 1,
            .unit = "of white", .help = "The luma that parts bright from dark"}},
        {&S::tolerance, {.name = "mask_tolerance", .label = "Tolerance", .type = real, .initial = "0.5", .min = 0, .max = 1,
            .help = "How far from the key a colour may be, and still be selected"}},
        {&S::spill, {.name = "mask_spill", .label = "Remove spill", .type = real, .initial = "1", .min = 0, .max = 1,
            .help = "How much of the key's tint is taken out of the rest of the picture"}},
        {&S::show, {.name = "mask_show", .label = "Show mask", .type = boolean, .initial = "false",
            .help = "Show the mask in the place of the picture, white where the effect applies"}},
        {&S::pinned, {.name = "pinned", .type = boolean, .initial = "false",
            .help = "In the studio and the web page, the layer stays when another look is chosen"}},
    };
    // clang-format on
    return params;
}

std::span<const ParamSpec> layer_params(bool prefixed) {
    static const std::vector<ParamSpec> plain = LayerSettings::table().specs();
    static const std::vector<ParamSpec> with_prefix = [] {
        std::vector<ParamSpec> specs = plain;
        for (ParamSpec& spec : specs) spec.name.insert(0, layer_prefix);
        return specs;
    }();
    return prefixed ? with_prefix : plain;
}

bool applies_to_mask(std::string_view param, MaskChoice::Kind mask) {
    using enum MaskChoice::Kind;
    if (param == "mask_center" || param == "mask_size") return mask == ellipse || mask == rect;
    if (param == "mask_threshold") return mask == bright || mask == dark;
    if (param == "mask_tolerance" || param == "mask_spill") return mask == key;
    return mask != none || !param.starts_with("mask_");
}

}  // namespace gobo
