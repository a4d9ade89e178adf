#include "option_values.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>

#include "fail.hpp"
#include "params.hpp"
#include "text.hpp"

namespace gobo::cli {
namespace {

template <class Integer>
std::optional<Integer> whole_number(std::string_view text) {
    Integer value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return value;
}

std::optional<Rate> rate_from(std::string_view text) {
    if (const std::size_t slash = text.find('/'); slash != std::string_view::npos) {
        const Rate rate{whole_number<int>(text.substr(0, slash)).value_or(0),
                        whole_number<int>(text.substr(slash + 1)).value_or(0)};
        return rate.num > 0 && rate.den > 0 ? std::optional(rate) : std::nullopt;
    }
    const double fps = parse_number(text).value_or(0);
    if (fps <= 0 || fps > 1e6) return std::nullopt;
    for (const int nominal : {24, 30, 48, 60, 120}) {
        if (std::abs(fps - nominal / 1.001) < 0.005) return Rate{nominal * 1000, 1001};
    }
    return Rate{static_cast<int>(std::lround(fps * 1000)), 1000};
}

}  // namespace

Size parse_size(std::string_view option, std::string_view text) {
    const std::size_t cross = text.find_first_of("xX");
    const std::string_view width = text.substr(0, cross);
    const std::string_view height = cross == std::string_view::npos ? "" : text.substr(cross + 1);
    const auto side = [](std::string_view digits) {
        return digits.empty() ? 1 : whole_number<std::int64_t>(digits).value_or(0);
    };
    if (cross == std::string_view::npos || text.size() == 1 || side(width) < 1 || side(height) < 1) {
        fail<UsageError>("{} must be like 1280x720, or 1280x or x720 to keep the shape, not '{}'", option,
                         text);
    }
    if (std::max(side(width), side(height)) > max_side) {
        fail<UsageError>("{} {} is past the limit of {} pixels a side", option, text, max_side);
    }
    try {
        check_frame_size(side(width), side(height));
    } catch (const Error& error) {
        fail<UsageError>("{} {}: {}", option, text, error.what());
    }
    return {width.empty() ? 0 : static_cast<int>(side(width)),
            height.empty() ? 0 : static_cast<int>(side(height))};
}

Framing::Crop parse_crop(std::string_view option, std::string_view text) {
    std::vector<int> numbers;
    std::string signs;
    for (std::size_t at = 0; at <= text.size();) {
        const std::size_t end = std::min(text.find_first_of("xX+", at), text.size());
        numbers.push_back(whole_number<int>(text.substr(at, end - at)).value_or(-1));
        signs += lower_case(text.substr(end, 1));
        at = end + 1;
    }
    if ((signs != "x" && signs != "x++") || std::ranges::min(numbers) < 0 ||
        std::ranges::max(numbers) > max_side || numbers[0] == 0 || numbers[1] == 0)
        fail<UsageError>(
            "{} must be a size such as 640x480, or with its top left corner 640x480+100+20, not '{}'", option,
            text);
    return {{numbers[0], numbers[1]},
            signs == "x" ? std::nullopt : std::optional(std::array{numbers[2], numbers[3]})};
}

Rate parse_rate(std::string_view option, std::string_view text) {
    const std::optional<Rate> rate = rate_from(text);
    if (!rate || rate->fps() < 0.01 || rate->fps() > 1000) {
        fail<UsageError>("{} must be from 0.01 to 1000, such as 30, 29.97 or 30000/1001, not '{}'", option,
                         text);
    }
    const int common = std::gcd(rate->num, rate->den);
    return {rate->num / common, rate->den / common};
}

Ticks parse_time(std::string_view option, std::string_view text) {
    constexpr double year = 365 * 24 * 3600;
    double seconds = 0;
    std::size_t from = 0;
    for (int field = 0; from <= text.size(); ++field) {
        const std::size_t colon = std::min(text.find(':', from), text.size());
        const double value = parse_number(text.substr(from, colon - from)).value_or(-1);
        seconds = seconds * 60 + value;
        if (value < 0 || (field > 0 && value >= 60) || field > 2 || seconds > year) {
            fail<UsageError>("{} must be seconds or H:MM:SS, such as 90, 1.5 or 1:30, up to a year, not '{}'",
                             option, text);
        }
        from = colon + 1;
    }
    return from_seconds(seconds);
}

std::int64_t parse_bitrate(std::string_view option, std::string_view text) {
    const std::string lower = lower_case(text);
    double unit = 1;
    if (lower.ends_with('k')) unit = 1e3;
    if (lower.ends_with('m')) unit = 1e6;
    const double bits = parse_number(text.substr(0, text.size() - (unit > 1 ? 1 : 0))).value_or(0) * unit;
    if (bits < 50e3 || bits > 1e9)
        fail<UsageError>("{} must be from 50k to 1000M, such as 6M or 2500k, not '{}'", option, text);
    return std::llround(bits);
}

std::int64_t parse_bytes(std::string_view option, std::string_view text) {
    static const std::map<std::string, double> units{
        {"", 1},     {"b", 1},         {"k", 1e3}, {"kb", 1e3}, {"kib", 1024},   {"m", 1e6},
        {"mb", 1e6}, {"mib", 1 << 20}, {"g", 1e9}, {"gb", 1e9}, {"gib", 1 << 30}};
    std::string lower = lower_case(text);
    std::erase(lower, ' ');
    const std::size_t end = lower.find_last_of("0123456789") + 1;
    const auto unit = units.find(lower.substr(end));
    const double bytes =
        unit != units.end() ? parse_number(lower.substr(0, end)).value_or(0) * unit->second : 0;
    if (bytes < 100 || bytes > 1e12)
        fail<UsageError>("{} must be a file's size, such as 5MB, 500kB or 8MiB, not '{}'", option, text);
    return static_cast<std::int64_t>(bytes);
}

Address parse_address(std::string_view option, std::string_view text) {
    const std::size_t colon = text.rfind(':');
    std::string_view host = colon == std::string_view::npos ? "" : text.substr(0, colon);
    if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
    const int port = whole_number<std::uint16_t>(text.substr(colon + 1)).value_or(0);
    if (port == 0 || host.find('/') != std::string_view::npos) {
        fail<UsageError>(
            "{} must be a port from 1 to 65535, or HOST:PORT, such as 9000 or 0.0.0.0:9000, not '{}'", option,
            text);
    }
    return {host.empty() ? "127.0.0.1" : std::string(host), port};
}

int parse_choice(std::string_view option, std::string_view text, std::vector<std::string> choices) {
    const ParamSpec spec{
        .name = std::string(option), .type = ParamType::choice, .choices = std::move(choices)};
    return std::get<int>(spec.parse(text));
}

std::uint64_t parse_whole(std::string_view option, std::string_view text, std::uint64_t min,
                          std::uint64_t max) {
    const auto value = whole_number<std::uint64_t>(text);
    if (!value || *value < min || *value > max) {
        fail<UsageError>("{} must be a whole number from {} to {}, not '{}'", option, min, max, text);
    }
    return *value;
}

}  // namespace gobo::cli
