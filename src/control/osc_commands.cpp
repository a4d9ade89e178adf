#include "osc_commands.hpp"

#include <fmt/format.h>
#include <lo/lo_lowlevel.h>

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
    if (text != nullptr && !(number && spec.is_number())) return spec.parse_setting(*text);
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

bool has_wildcard(std::string_view text) {
    return text.find_first_of("*?[{") != std::string_view::npos;
}

/// For one part of an address.
bool part_matches(const std::string& pattern, const std::string& name) {
    if (!has_wildcard(pattern)) return pattern == name;
    // Each one multiplies the time that a match can take.
    constexpr int most_open = 4;
    if (std::ranges::count(pattern, '*') + std::ranges::count(pattern, '{') > most_open)
        fail("a part of an address may have {} of * and {{ at most", most_open);
    const auto is_closed = [&](char opening, char closing) {
        const std::size_t last = pattern.rfind(opening);
        return last == std::string::npos || pattern.find(closing, last + 2) != std::string::npos;
    };
    if (!is_closed('[', ']') || !is_closed('{', '}')) fail("a bracket is empty, or is not closed");
    return lo_pattern_match(name.c_str(), pattern.c_str()) != 0;
}

std::vector<std::string> parts_of(const std::string& address) {
    std::vector<std::string> parts(1);
    for (const char letter : address)
        letter == '/' ? void(parts.emplace_back()) : parts.back().push_back(letter);
    return parts;
}

ChainEdit edit_for(const EffectSpec& effect, const std::string& name, const OscMessage& message) {
    if (name == "enabled") {
        const Value enabled = value_for({.name = name, .type = ParamType::boolean}, message.arguments);
        return edit::Enable{effect.id, std::get<bool>(enabled)};
    }
    const std::size_t param = find_param(*effect.type, name);
    return edit::Set{effect.id, param, value_for(effect.param(param), message.arguments)};
}

std::vector<std::string> names_matching(const EffectSpec& effect, const std::string& pattern) {
    if (!has_wildcard(pattern)) return {pattern};
    std::vector<std::string> names{"enabled"};
    for (std::size_t i = 0; i < effect.values.size(); ++i) names.push_back(effect.param(i).name);
    std::erase_if(names, [&](const std::string& name) { return !part_matches(pattern, name); });
    return names;
}

}  // namespace

bool osc_matches(const std::string& pattern, const std::string& address) {
    return std::ranges::equal(parts_of(pattern), parts_of(address), part_matches);
}

double osc_number(const OscMessage& message) {
    const auto number = message.arguments.size() == 1 ? number_of(message.arguments[0]) : std::nullopt;
    if (!number) fail("send one number");
    return *number;
}

std::string osc_word(const OscMessage& message) {
    if (message.arguments.size() != 1) fail("send a name or a number");
    const auto* word = std::get_if<std::string>(&message.arguments.front());
    return word != nullptr ? *word : fmt::format("{:g}", osc_number(message));
}

std::vector<ChainEdit> osc_edits(const OscMessage& message, const ChainSpec& chain) {
    const std::vector<std::string> parts = parts_of(message.address);
    if (parts.size() != 4 || !parts[0].empty() || !part_matches(parts[1], "gobo"))
        fail(
            "an address is /gobo/<position or name>/<parameter>, /gobo/preset, /gobo/bpm, /gobo/tap, or one "
            "that a modulator follows");
    const std::string& target = parts[2];

    std::vector<ChainEdit> edits;
    std::vector<std::string> names;
    // A wildcard reaches those that can take the value, and passes the rest by.
    FirstError unsuited;
    bool has_target = false;
    for (const EffectSpec& effect : chain) {
        names.push_back(effect.type->name);
        if (!part_matches(lower_case(target), lower_case(names.back())) &&
            !part_matches(target, std::to_string(names.size())))
            continue;
        has_target = true;
        for (const std::string& name : names_matching(effect, parts[3]))
            unsuited.attempt([&] { edits.push_back(edit_for(effect, name, message)); });
    }
    if (edits.empty()) unsuited.rethrow();
    if (edits.empty() && has_target) fail("no parameter fits '{}'", parts[3]);
    if (!edits.empty()) return edits;
    if (chain.empty()) fail("the chain has no effects");
    if (parse_number(target)) fail("positions in this chain go from 1 to {}", chain.size());
    fail("the chain has no '{}'; {}", target, suggest(target, names));
}

}  // namespace gobo
