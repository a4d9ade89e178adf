#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "isf_document.hpp"
#include "isf_text.hpp"

namespace gobo::isf {

using Json = nlohmann::ordered_json;

/// Allows comments and trailing commas, as other hosts do. Throws with the path and the line of the fault,
/// and calls the text `subject`.
Json parse_header(const Comment& header, const std::string& path, std::string_view subject = "the header");

/// One object of a header, read as other hosts read it: keys may be in any letter case, null is nothing,
/// and a number may be a bool or stand in quotes. Each call throws if the value is of no use.
class Entry {
public:
    explicit Entry(const Json& json);

    const Json* find(std::string_view key) const;
    std::string text(std::string_view key) const;
    std::optional<double> number(std::string_view key) const;
    bool flag(std::string_view key) const { return number(key).value_or(0) > 0; }
    const Json& list(std::string_view key) const;
    std::vector<double> numbers(std::string_view key) const;

private:
    const Json& json_;
};

/// A string as it is, and anything else as JSON.
std::string text_of(const Json& value);

/// `code` is the shader's, which alone tells what some points mean.
Control read_control(const Entry& input, std::string_view code);

}  // namespace gobo::isf
