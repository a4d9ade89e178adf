#include <algorithm>
#include <cmath>

#include "fail.hpp"
#include "modulator.hpp"
#include "text.hpp"

namespace gobo {
namespace {

constexpr std::size_t most_keyframes = 1000;

std::string_view without_spaces(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

/// Takes what comes before the mark off the text, and the mark too.
std::string_view take_until(std::string_view& text, std::string_view mark) {
    const std::size_t at = std::min(text.find(mark), text.size());
    const std::string_view taken = text.substr(0, at);
    text.remove_prefix(std::min(at + mark.size(), text.size()));
    return without_spaces(taken);
}

class ModulatorParser {
public:
    ModulatorParser(const ParamSpec& spec, std::string_view text) : spec_(spec), rest_(without_spaces(text)) {
        made_.text = rest_;
        for (const char letter : spec.name) made_.salt = (made_.salt ^ letter) * 0x100000001b3;
    }

    Modulator parse() && {
        if (rest_.find("..") == std::string_view::npos && rest_.find('@') == std::string_view::npos)
            refuse("a source needs FROM..TO before it", "{0}..{1}:bass");
        rest_.find("..") != std::string_view::npos ? read_range() : read_keyframes();
        return std::move(made_);
    }

private:
    using Source = Modulator::Source;

    struct Time {
        double amount;
        bool in_beats;
    };

    /// `form` has {0} and {1} for two values that this parameter takes.
    [[noreturn]] void refuse(const std::string& cause, std::string_view form) const {
        std::pair<std::string, std::string> ends{"0.2,0.5", "0.8,0.5"};
        if (spec_.type == ParamType::color) ends = {"ff0000", "0000ff"};
        if (spec_.is_number()) ends = {fmt::format("{:g}", spec_.min), fmt::format("{:g}", spec_.max)};
        if (made_.keys.size() >= 2)
            ends = {spec_.format(made_.keys[0].value), spec_.format(made_.keys[1].value)};
        constexpr std::size_t most_shown = 80;
        fail<UsageError>("{0} cannot be '{1}{2}': {3}; write it as in {0}={4}", spec_.name,
                         made_.text.substr(0, most_shown), made_.text.size() > most_shown ? "..." : "", cause,
                         fmt::format(fmt::runtime(form), ends.first, ends.second));
    }

    template <std::size_t count>
    int index_of(std::string_view word, const std::array<const char*, count>& names, std::string_view kind,
                 std::string_view form) const {
        const std::vector<std::string> known(names.begin(), names.end());
        const auto found = std::ranges::find(known, lower_case(word));
        if (found != known.end()) return static_cast<int>(found - known.begin());
        const std::string* near = nearest_name(word, known);
        std::string listed;
        for (const std::string& name : known) listed += (listed.empty() ? "" : ", ") + name;
        refuse(near != nullptr && !word.empty()
                   ? fmt::format("there is no {} '{}', but there is '{}'", kind, word, *near)
                   : fmt::format("the {} is one of {}", kind, listed),
               form);
    }

    Value value_of(std::string_view text, std::string_view form) const {
        std::string packed(text);
        std::erase(packed, ' ');
        Value value;
        const std::exception_ptr error =
            error_from([&] { value = spec_.parse(spec_.is_number() ? text : packed); });
        if (error) refuse(message_of(error), form);
        return value;
    }

    /// 2s, 250ms, 4beats or 1/2beat.
    Time time_of(std::string_view text, std::string_view form) const {
        const std::size_t end = std::min(text.find_first_not_of("0123456789./ "), text.size());
        const std::string unit = lower_case(text.substr(end));
        std::string_view digits = text.substr(0, end);
        const bool is_fraction = digits.find('/') != std::string_view::npos;
        const double above = parse_number(take_until(digits, "/")).value_or(-1);
        const double below = is_fraction ? parse_number(without_spaces(digits)).value_or(0) : 1;
        const bool in_beats = unit == "beat" || unit == "beats";
        const bool is_known = in_beats || unit == "s" || unit == "ms" || (unit.empty() && above == 0);
        if (above < 0 || below <= 0 || !is_known)
            refuse("a time is a number and its unit, such as 2s, 250ms, 4beats or 1/2beat", form);
        return {above / below / (unit == "ms" ? 1000 : 1), in_beats};
    }

    Modulator::Easing easing_of(std::string_view word, std::string_view form) const {
        return static_cast<Modulator::Easing>(
            word.empty() ? 0 : index_of(word, Modulator::easing_names, "easing", form));
    }

    void read_range() {
        constexpr std::string_view usual = "{0}..{1}:sine:2s";
        if (rest_.find("...") != std::string_view::npos) refuse("two dots part FROM and TO", usual);
        made_.keys.push_back({value_of(take_until(rest_, ".."), usual)});
        made_.keys.push_back({value_of(take_until(rest_, ":"), usual)});
        const int source = index_of(take_until(rest_, ":"), Modulator::source_names, "source", usual);
        made_.source = static_cast<Source>(source);
        const std::string start = std::string("{0}..{1}:") + Modulator::source_names.at(source);
        std::string form = start + (made_.source == Source::cc ? ":21" : ":36");
        if (made_.source == Source::osc) {
            read_address(form = start + ":/1/fader1");
        } else if (made_.follows_midi()) {
            read_number(form);
        } else if (made_.follows_audio()) {
            read_envelope(form = start + ":10ms:300ms");
        } else {
            read_period(form = start + ":2s");
        }
        if (!rest_.empty()) refuse(fmt::format("'{}' is one part too many", rest_), form);
    }

    void read_period(std::string_view form) {
        const Time period = time_of(take_until(rest_, ":"), form);
        if (period.amount < 0.001) refuse("its time must be a thousandth or more", form);
        made_.in_beats = period.in_beats;
        made_.period = made_.keys[1].time = period.amount;
        if (made_.source == Source::ramp) made_.keys[1].easing = easing_of(take_until(rest_, ":"), form);
    }

    void read_envelope(std::string_view form) {
        if (rest_.empty()) return;
        for (double* seconds : {&made_.attack, &made_.release}) {
            if (rest_.empty()) refuse("give both an attack and a release, or neither", form);
            const Time time = time_of(take_until(rest_, ":"), form);
            if (time.in_beats || time.amount > AudioAnalysis::longest_envelope)
                refuse(fmt::format("attack and release go from 0s to {}s", AudioAnalysis::longest_envelope),
                       form);
            *seconds = time.amount;
        }
    }

    void read_number(std::string_view form) {
        const double number = parse_number(take_until(rest_, ":")).value_or(-1);
        if (number < 0 || number > 127 || number != std::floor(number))
            refuse("a controller or note has a number from 0 to 127", form);
        made_.number = static_cast<int>(number);
    }

    void read_address(std::string_view form) {
        made_.address = without_spaces(std::exchange(rest_, {}));
        const auto is_reserved = [](char letter) {
            return letter <= ' ' || letter > '~' ||
                   std::string_view("#*,?[]{}").find(letter) != std::string_view::npos;
        };
        if (!made_.address.starts_with('/') || made_.address.size() > 256 ||
            std::ranges::any_of(made_.address, is_reserved))
            refuse("an OSC address begins with a slash, and is ASCII with no space or wildcard", form);
        if (made_.address.starts_with("/gobo/")) refuse("the addresses under /gobo/ are Gobo's own", form);
    }

    /// A point has a comma of its own, so the next value begins at the first comma after a time.
    void read_keyframes() {
        constexpr std::string_view form = "{0}@0s,{1}@2s:smooth";
        while (!rest_.empty()) {
            if (made_.keys.size() == most_keyframes)
                refuse(fmt::format("it is past the limit of {} keyframes", most_keyframes), form);
            if (rest_.find('@') == std::string_view::npos) refuse("each value needs @ and a time", form);
            const Value value = value_of(take_until(rest_, "@"), form);
            std::string_view timing = take_until(rest_, ",");
            // With a digit after the colon it is M:SS, which time_of() refuses.
            const std::size_t colon = timing.find(':');
            const bool is_clock =
                colon != std::string_view::npos && timing.find_first_of("0123456789", colon) == colon + 1;
            const Time time = time_of(is_clock ? timing : take_until(timing, ":"), form);
            const double last = made_.keys.empty() ? -1 : made_.keys.back().time;
            if (last > 0 && time.in_beats != made_.in_beats) refuse("its times mix beats and seconds", form);
            if (time.amount <= last)
                refuse("its times must rise; for a jump, add :step to the later one", form);
            made_.in_beats = time.in_beats;
            made_.keys.push_back({value, time.amount, easing_of(without_spaces(timing), form)});
        }
    }

    const ParamSpec& spec_;
    std::string_view rest_;
    Modulator made_;
};

}  // namespace

bool Modulator::is_meant(const ParamSpec& spec, std::string_view text) {
    const std::string lower = lower_case(without_spaces(text));
    const auto is_source = [&](const std::string& name) {
        return lower == name || lower.starts_with(name + ":") || lower.find(":" + name) != std::string::npos;
    };
    return spec.can_modulate() &&
           (text.find("..") != std::string_view::npos || text.find('@') != std::string_view::npos ||
            std::ranges::any_of(source_names, is_source));
}

Modulator Modulator::parse(const ParamSpec& spec, std::string_view text) {
    return ModulatorParser(spec, text).parse();
}

}  // namespace gobo
