#include "params.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "fail.hpp"
#include "modulator.hpp"
#include "text.hpp"

namespace gobo {
namespace {

std::optional<bool> parse_boolean(std::string_view text) {
    const std::string word = lower_case(text);
    if (word == "true" || word == "on" || word == "yes" || word == "1") return true;
    if (word == "false" || word == "off" || word == "no" || word == "0") return false;
    return std::nullopt;
}

std::optional<Rgba> parse_color(std::string_view text) {
    if (text.starts_with('#')) text.remove_prefix(1);
    const std::size_t digits = text.size() == 3 || text.size() == 4 ? 1 : 2;
    if (digits == 2 && text.size() != 6 && text.size() != 8) return std::nullopt;
    Channels channels{0, 0, 0, 255};
    for (std::size_t i = 0; i * digits < text.size(); ++i) {
        const char* first = &text[i * digits];
        if (std::from_chars(first, first + digits, channels.at(i), 16).ptr != first + digits)
            return std::nullopt;
        if (digits == 1) channels.at(i) *= 0x11;
    }
    return Rgba{channels[0], channels[1], channels[2], channels[3]};
}

std::optional<Point> parse_point(std::string_view text) {
    const std::size_t comma = text.find(',');
    if (comma == std::string_view::npos) return std::nullopt;
    const Point point{parse_number(text.substr(0, comma)).value_or(-1),
                      parse_number(text.substr(comma + 1)).value_or(-1)};
    return std::min(point.x, point.y) >= 0 && std::max(point.x, point.y) <= 1 ? std::optional(point)
                                                                              : std::nullopt;
}

Value parse_in_range(const ParamSpec& spec, std::string_view text) {
    const bool whole = spec.type == ParamType::integer;
    const std::optional<double> number = parse_number(text);
    if (!number || *number < spec.min || *number > spec.max || (whole && *number != std::floor(*number))) {
        const bool comma = text.find(',') != std::string_view::npos && !whole;
        fail<UsageError>("{} must be a {}number from {:g} to {:g}, not '{}'{}", spec.name,
                         whole ? "whole " : "", spec.min, spec.max, text,
                         comma ? "; write the decimal mark as a point" : "");
    }
    return whole ? Value(static_cast<int>(*number)) : Value(*number);
}

}  // namespace

ParamSpec autolight_param(std::string initial) {
    return {.name = "autolight",
            .label = "Auto light",
            .initial = std::move(initial),
            .max = 1,
            .help = "Corrects exposure, tint and local contrast first; 0 is the picture as it is"};
}

std::string_view type_name(ParamType type) {
    constexpr std::array names{"bool", "int", "float", "choice", "color", "text", "file", "point", "event"};
    return names.at(static_cast<int>(type));
}

Value ParamSpec::parse(std::string_view text) const {
    switch (type) {
        case ParamType::boolean:
        case ParamType::event:
            if (const auto truth = parse_boolean(text)) return *truth;
            fail<UsageError>("{} must be true or false, not '{}'", name, text);
        case ParamType::integer:
        case ParamType::real: return parse_in_range(*this, text);
        case ParamType::choice:
            for (const std::vector<std::string>* words : {&choices, &aliases}) {
                const auto found = std::ranges::find(*words, lower_case(text));
                if (found != words->end()) return static_cast<int>(found - words->begin());
            }
            fail<UsageError>("{} cannot be '{}'; {}", name, text, suggest(text, choices));
        case ParamType::color:
            if (const auto color = parse_color(text)) return *color;
            fail<UsageError>("{} must be a hex colour such as ff8800, or ff8800cc with alpha, not '{}'", name,
                             text);
        case ParamType::text:
            if (!decode_utf8(text)) fail<UsageError>("{} must be UTF-8 text", name);
            break;
        case ParamType::file:
            if (check_name != nullptr && !names_file(text) && !input_name(text)) check_name(text);
            break;
        case ParamType::point:
            if (const auto point = parse_point(text)) return *point;
            fail<UsageError>("{} must be x,y, each from 0 to 1 from the top left, such as 0.5,0.25, not '{}'",
                             name, text);
    }
    return std::string(text);
}

Value ParamSpec::parse_setting(std::string_view text) const {
    const bool is_switch = type == ParamType::boolean || type == ParamType::choice;
    if (is_switch && text.find("..") != std::string_view::npos && error_from([&] { parse(text); })) {
        fail<UsageError>(
            "{} cannot have a modulator, since it is no number, point or colour; try mix=0..1:square:1s",
            name);
    }
    if (!Modulator::is_meant(*this, text)) return parse(text);
    return Modulated{std::make_shared<Modulator>(Modulator::parse(*this, text))};
}

void ParamSpec::check(const Value& value) const {
    if (const auto* moving = std::get_if<Modulated>(&value)) {
        for (const Modulator::Key& key : moving->modulator->keys) check(key.value);
        return;
    }
    // For each ParamType, the alternative of Value that holds it.
    constexpr std::array<std::size_t, 9> held_as{0, 1, 2, 1, 3, 4, 4, 5, 0};
    if (value.index() != held_as.at(static_cast<int>(type)))
        fail<UsageError>("{} must be one {} value", name, type_name(type));
    const auto within = [](double number, double least, double most) {
        return number >= least && number <= most;
    };
    const auto* whole = std::get_if<int>(&value);
    const auto* point = std::get_if<Point>(&value);
    if (type == ParamType::choice && !within(*whole, 0, static_cast<double>(choices.size()) - 1))
        fail<UsageError>("{} has no choice number {}", name, *whole);
    const bool fits = is_number() ? within(whole != nullptr ? *whole : std::get<double>(value), min, max)
                                  : point == nullptr || (within(point->x, 0, 1) && within(point->y, 0, 1));
    if (!fits || type == ParamType::text || check_name != nullptr) parse(format(value));
}

std::string ParamSpec::format(const Value& value) const {
    if (const auto* moving = std::get_if<Modulated>(&value)) return moving->modulator->text;
    if (const auto* truth = std::get_if<bool>(&value)) return *truth ? "true" : "false";
    if (const auto* real = std::get_if<double>(&value)) return fmt::format("{}", *real);
    if (const auto* point = std::get_if<Point>(&value)) return fmt::format("{},{}", point->x, point->y);
    if (const auto* whole = std::get_if<int>(&value))
        return type == ParamType::choice ? choices.at(*whole) : std::to_string(*whole);
    if (const auto* color = std::get_if<Rgba>(&value)) {
        const auto [r, g, b, a] = *color;
        return fmt::format("{:02x}{:02x}{:02x}{:02x}", r, g, b, a).substr(0, a == 255 ? 6 : 8);
    }
    return std::get<std::string>(value);
}

}  // namespace gobo
