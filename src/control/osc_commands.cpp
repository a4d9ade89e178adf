#include "osc_commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fail.hpp"
#include "text.hpp"

namespace gobo {
namespace {

using Argument = OscMessage::Argument;

std::optional<double> number_of(const Argument& argument) {
    if (const auto* text = std::get_if<std::string>(&argument)) return parse_number(*text);
    const auto* whole = std::get_if<std::int64_t>(&argument);
    const double number = whole != nullptr ? static_cast<double>(*whole) : std::get<double>(argument);
    return std::isnan(number) ? std::nullopt : std::optional(number);
}

/// Red, green, blue and perhaps alpha: integers to 255, or floats to 1.
Rgba color_of(std::span<const Argument> arguments) {
    Channels channels{0, 0, 0, 255};
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const std::optional<double> level = number_of(arguments[i]);
        if (!level || arguments.size() < 3 || arguments.size() > 4)
            fail("send a hex string, or 3 or 4 numbers");
        const double scale = std::holds_alternative<double>(arguments[i]) ? 255 : 1;
        channels.at(i) = static_cast<std::uint8_t>(std::lround(std::clamp(*level * scale, 0.0, 255.0)));
    }
    return {channels[0], channels[1], channels[2], channels[3]};
}

/// With only the digits that a float holds, so that 0.1 is saved in a preset as 0.1.
double real_of(double number, double least, double most) {
    return std::clamp(parse_number(fmt::format("{:.7g}", number)).value_or(number), least, most);
}

Point point_of(std::span<const Argument> axes) {
    if (axes.size() != 2 || !number_of(axes[0]) || !number_of(axes[1])) fail("send two numbers, x and y");
    return {real_of(*number_of(axes[0]), 0, 1), real_of(*number_of(axes[1]), 0, 1)};
}

Value value_for(const ParamSpec& spec, std::span<const Argument> arguments) {
    // A mask or an input may be chosen by its name.
    const auto* word = arguments.size() == 1 ? std::get_if<std::string>(&arguments.front()) : nullptr;
    if (spec.type == ParamType::file && (!spec.takes_input || word == nullptr || spec.names_file(*word)))
        fail("OSC cannot set a parameter that names a file");
    if (spec.type == ParamType::event && arguments.empty()) return true;
    if (arguments.empty()) fail("it has no number or string");
    const auto* text = std::get_if<std::string>(&arguments.front());
    if (spec.type == ParamType::color && text == nullptr) return color_of(arguments);
    if (spec.type == ParamType::point && text == nullptr) return point_of(arguments);
    if (arguments.size() > 1) fail("send one value");
    const std::optional<double> number = number_of(arguments.front());
    if (text != nullptr && !(number && spec.is_number())) return spec.parse(*text);
    if (!number) fail("its value is not a number");
    const auto whole = [&](double least, double most) {
        return static_cast<int>(std::lround(std::clamp(*number, least, most)));
    };
    switch (spec.type) {
        case ParamType::boolean:
        case ParamType::event: return *number >= 0.5;
        case ParamType::integer: return whole(spec.min, spec.max);
        case ParamType::real: return real_of(*number, spec.min, spec.max);
        case ParamType::choice:
            if (const auto listed = std::ranges::find(spec.aliases, fmt::format("{:g}", *number));
                listed != spec.aliases.end())
                return static_cast<int>(listed - spec.aliases.begin());
            return whole(0, static_cast<double>(spec.choices.size() - 1));
        default: fail("send a string");
    }
}

}  // namespace

std::vector<ChainEdit> osc_edits(const OscMessage& message, const ChainSpec& chain) {
    constexpr std::string_view root = "/gobo/";
    const std::size_t slash = message.address.find('/', root.size());
    if (!message.address.starts_with(root) || slash == std::string::npos)
        fail("an address is /gobo/<position or name>/<parameter>");
    const std::string target = message.address.substr(root.size(), slash - root.size());
    const std::string name = message.address.substr(slash + 1);

    std::vector<ChainEdit> edits;
    std::vector<std::string> names;
    for (const EffectSpec& effect : chain) {
        names.push_back(effect.type->name);
        if (lower_case(target) != lower_case(names.back()) && target != std::to_string(names.size()))
            continue;
        if (name == "enabled") {
            const Value enabled = value_for({.name = name, .type = ParamType::boolean}, message.arguments);
            edits.emplace_back(edit::Enable{effect.id, std::get<bool>(enabled)});
        } else {
            const std::size_t param = find_param(*effect.type, name);
            edits.emplace_back(
                edit::Set{effect.id, param, value_for(effect.param(param), message.arguments)});
        }
    }
    if (!edits.empty()) return edits;
    if (chain.empty()) fail("the chain has no effects");
    if (parse_number(target)) fail("positions in this chain go from 1 to {}", chain.size());
    fail("the chain has no '{}'; {}", target, suggest(target, names));
}

}  // namespace gobo
