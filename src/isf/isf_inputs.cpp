// Turns the inputs of a header into parameters.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fail.hpp"
#include "isf_json.hpp"
#include "text.hpp"

namespace gobo::isf {
namespace {

/// Stands for an end of a range that the header leaves open.
constexpr double far = 1e6;

int whole(double value) {
    return static_cast<int>(std::clamp(value, -2e9, 2e9));
}

/// Real files have a MIN above their MAX, and defaults outside both.
void read_number(const Entry& input, ParamSpec& spec) {
    const auto low = input.number("MIN");
    const auto high = input.number("MAX");
    const bool is_whole = spec.type == ParamType::integer;
    // For a float, the reference host takes the middle.
    const double unstated = is_whole ? low.value_or(0) : (low.value_or(0) + high.value_or(1)) / 2;
    std::array<double, 3> numbers{input.number("DEFAULT").value_or(unstated), low.value_or(-far),
                                  high.value_or(far)};
    for (double& number : numbers) number = is_whole ? whole(number) : std::clamp(number, -3e38, 3e38);
    spec.initial = is_whole ? fmt::to_string(whole(numbers[0])) : fmt::to_string(numbers[0]);
    spec.min = std::ranges::min(numbers);
    spec.max = std::ranges::max(numbers);
}

void read_choice(const Entry& input, Control& control) {
    ParamSpec& spec = control.spec;
    const Json& labels = input.list("LABELS");
    for (const double value : input.numbers("VALUES")) {
        const std::size_t index = control.values.size();
        control.values.push_back(whole(value));
        spec.aliases.push_back(fmt::to_string(whole(value)));
        std::string name = index < labels.size() ? lower_case(printable(text_of(labels[index]))) : "";
        if (name.empty()) name = spec.aliases.back();
        if (std::ranges::count(spec.choices, name) > 0) name += fmt::format(" {}", index + 1);
        spec.choices.push_back(name);
    }
    const auto initial =
        std::ranges::find(control.values, whole(input.number("DEFAULT").value_or(control.values[0])));
    spec.initial = spec.choices[initial != control.values.end() ? initial - control.values.begin() : 0];
}

void read_color(const Entry& input, Control& control) {
    std::vector<double> channels = input.numbers("DEFAULT");
    if (channels.empty()) channels = {0, 0, 0};
    if (channels.size() == 3) channels.push_back(1);
    if (channels.size() != 4) fail("DEFAULT must be red, green, blue and alpha");
    std::ranges::copy(channels, control.exact.begin());
    if (channels[3] >= 1) channels.pop_back();
    for (const double level : channels)
        control.spec.initial += fmt::format("{:02x}", std::lround(255 * std::clamp(level, 0.0, 1.0)));
}

std::optional<std::array<double, 2>> pair_at(const Entry& input, std::string_view key) {
    if (const Json* value = input.find(key); value != nullptr && !value->is_array())
        return std::array{*input.number(key), *input.number(key)};
    const std::vector<double> pair = input.numbers(key);
    if (pair.empty()) return std::nullopt;
    if (pair.size() != 2) fail("{} must be an x and a y", key);
    return std::array{pair[0], pair[1]};
}

bool divides_by_size(std::string code, const std::string& name) {
    std::erase_if(code, [](char letter) { return letter <= ' '; });
    return std::ranges::any_of(std::array{"", ".xy", ".x", ".y"}, [&](const char* part) {
        return code.find(name + part + "/RENDERSIZE") != std::string::npos;
    });
}

/// A point with no range is in pixels in some hosts and from 0 to 1 in others, and files exist for both.
void read_point(const Entry& input, Control& control, std::string_view code) {
    const auto stated = pair_at(input, "DEFAULT");
    const auto high = pair_at(input, "MAX");
    if (high) {
        control.low = pair_at(input, "MIN").value_or(control.low);
        control.high = *high;
    }
    const auto [x, y] = stated.value_or(control.low);
    control.exact = {x, y};
    const bool large = std::max(x, y) > 1;
    control.in_pixels = !high && (!stated || large || divides_by_size(std::string(code), control.spec.name));
    // The picture's size is not known yet, so a default in pixels is shown as it falls at 1080p.
    if (control.in_pixels && large) control.high = {1920, 1080};
    const auto share = [&](int axis) {
        const double span = control.high[axis] - control.low[axis];
        const double part = (control.exact[axis] - control.low[axis]) / span;
        return std::isfinite(part) ? std::clamp(part, 0.0, 1.0) : 0;
    };
    control.spec.initial = fmt::format("{:.4g},{:.4g}", share(0), 1 - share(1));
    control.follows_pointer = input.flag("GOBO_POINTER");
}

}  // namespace

Control read_control(const Entry& input, std::string_view code) {
    Control control{{.name = input.text("NAME"), .unit = printable(input.text("GOBO_UNIT"))}};
    ParamSpec& spec = control.spec;
    const std::string type = lower_case(input.text("TYPE"));
    if (type == "bool" || type == "event") {
        spec.type = type == "bool" ? ParamType::boolean : ParamType::event;
        spec.initial = fmt::to_string(type == "bool" && input.flag("DEFAULT"));
    } else if (type == "long" && !input.list("VALUES").empty()) {
        spec.type = ParamType::choice;
        read_choice(input, control);
    } else if (type == "long" || type == "float") {
        spec.type = type == "long" ? ParamType::integer : ParamType::real;
        read_number(input, spec);
    } else if (type == "color") {
        spec.type = ParamType::color;
        read_color(input, control);
    } else if (type == "point2d") {
        spec.type = ParamType::point;
        read_point(input, control, code);
    } else {
        const std::array<std::string, 9> types{"event", "bool",  "long",  "float",   "point2D",
                                               "color", "image", "audio", "audioFFT"};
        fail("its TYPE cannot be '{}'; {}", input.text("TYPE"), suggest(type, types));
    }
    return control;
}

}  // namespace gobo::isf
