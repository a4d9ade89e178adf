#include "osc_commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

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
std::string color_of(std::span<const Argument> channels) {
    std::string hex;
    for (const Argument& channel : channels) {
        const std::optional<double> level = number_of(channel);
        if (!level || channels.size() < 3 || channels.size() > 4)
            fail("send a hex string, or 3 or 4 numbers");
        const double scale = std::holds_alternative<double>(channel) ? 255 : 1;
        hex += fmt::format("{:02x}", std::lround(std::clamp(*level * scale, 0.0, 255.0)));
    }
    return hex;
}

std::string point_of(std::span<const Argument> axes) {
    if (axes.size() != 2 || !number_of(axes[0]) || !number_of(axes[1])) fail("send two numbers, x and y");
    return fmt::format("{:.7g},{:.7g}", std::clamp(*number_of(axes[0]), 0.0, 1.0),
                       std::clamp(*number_of(axes[1]), 0.0, 1.0));
}

/// As it would be typed on the command line.
std::string text_for(const ParamSpec& spec, std::span<const Argument> arguments) {
    if (spec.type == ParamType::file) fail("OSC cannot set a parameter that names a file");
    if (spec.type == ParamType::event && arguments.empty()) return "true";
    if (arguments.empty()) fail("it has no number or string");
    const auto* text = std::get_if<std::string>(&arguments.front());
    if (spec.type == ParamType::color && text == nullptr) return color_of(arguments);
    if (spec.type == ParamType::point && text == nullptr) return point_of(arguments);
    if (arguments.size() > 1) fail("send one value");
    const std::optional<double> number = number_of(arguments.front());
    if (text != nullptr && !(number && spec.is_number())) return *text;
    if (!number) fail("its value is not a number");
    switch (spec.type) {
        case ParamType::boolean:
        case ParamType::event: return fmt::to_string(*number >= 0.5);
        case ParamType::integer: return fmt::to_string(std::lround(std::clamp(*number, spec.min, spec.max)));
        case ParamType::real: {
            // The digits that a float holds, so that 0.1 is saved in a preset as 0.1.
            const double plain = parse_number(fmt::format("{:.7g}", *number)).value_or(*number);
            return fmt::to_string(std::clamp(plain, spec.min, spec.max));
        }
        case ParamType::choice:
            if (const auto listed = std::ranges::find(spec.aliases, fmt::format("{:g}", *number));
                listed != spec.aliases.end())
                return spec.choices[listed - spec.aliases.begin()];
            return spec
                .choices[std::lround(std::clamp(*number, 0.0, static_cast<double>(spec.choices.size() - 1)))];
        default: fail("send a string");
    }
}

std::vector<std::size_t> stages_named(std::string_view target, std::span<const Stage> stages) {
    std::vector<std::size_t> found;
    std::vector<std::string> names;
    for (std::size_t i = 0; i < stages.size(); ++i) {
        names.push_back(stages[i].type->name);
        if (lower_case(target) == lower_case(names.back()) || target == std::to_string(i + 1))
            found.push_back(i);
    }
    if (!found.empty()) return found;
    if (stages.empty()) fail("the chain has no effects");
    if (parse_number(target)) fail("positions in this chain go from 1 to {}", stages.size());
    fail("the chain has no '{}'; {}", target, suggest(target, names));
}

}  // namespace

bool obey_osc(std::span<const OscMessage> messages, Chain& chain, const Warn& refuse) {
    const auto attempt = [&](const std::string& address, const auto& work) {
        try {
            work();
            return true;
        } catch (const Error& error) {
            refuse(fmt::format("{}: {}", address, error.what()));
            return false;
        }
    };
    bool changed = false;
    std::map<std::size_t, std::vector<Chain::Assignment>> changes;
    for (const OscMessage& message : messages) {
        attempt(message.address, [&] {
            constexpr std::string_view root = "/gobo/";
            const std::size_t slash = message.address.find('/', root.size());
            if (!message.address.starts_with(root) || slash == std::string::npos) {
                fail("an address is /gobo/<position or name>/<parameter>");
            }
            const std::string name = message.address.substr(slash + 1);
            for (const std::size_t index :
                 stages_named(message.address.substr(root.size(), slash - root.size()), chain.stages())) {
                static const ParamSpec enabled{.name = "enabled", .type = ParamType::boolean};
                const EffectType& type = *chain.stages()[index].type;
                const ParamSpec& spec = name == enabled.name ? enabled : type.params[find_param(type, name)];
                const std::string text = text_for(spec, message.arguments);
                const Value value = spec.parse(text);
                if (&spec == &enabled) {
                    chain.enable(index, std::get<bool>(value));
                    changed = true;
                } else {
                    changes[index].emplace_back(name, text);
                }
            }
        });
    }
    for (const auto& [index, params] : changes) {
        try {
            chain.set(index, params);
            changed = true;
        } catch (const Error&) {
            // One value that the effect cannot use must not take the others with it.
            for (const Chain::Assignment& param : params) {
                changed |= attempt(fmt::format("/gobo/{}/{}", index + 1, param.first),
                                   [&, at = index] { chain.set(at, param.first, param.second); });
            }
        }
    }
    return changed;
}

}  // namespace gobo
