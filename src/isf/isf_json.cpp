#include "isf_json.hpp"

#include <algorithm>

#include "fail.hpp"
#include "text.hpp"

namespace gobo::isf {
namespace {

double number_of(const Json& value, std::string_view key) {
    if (value.is_boolean()) return value.get<bool>() ? 1 : 0;
    const std::string word = lower_case(text_of(value));
    if (word == "true" || word == "false") return word == "true" ? 1 : 0;
    const std::optional<double> number = parse_number(word);
    if (!number) fail("{} must be a number", key);
    return *number;
}

}  // namespace

Json parse_header(const Comment& header, const std::string& path) {
    const auto shallow = [&](int depth, Json::parse_event_t, const Json&) {
        if (depth > 32) fail("{}:{}: the header is nested more than 32 deep", path, header.line);
        return true;
    };
    try {
        return Json::parse(header.text, shallow, true, true);
    } catch (const Json::parse_error& error) {
        const std::string_view read = std::string_view(header.text).substr(0, error.byte - 1);
        std::string_view cause = error.what();
        cause.remove_prefix(std::min(cause.size(), cause.find(": ") + 2));
        fail("{}:{}: the header is not valid JSON: {}", path, header.line + std::ranges::count(read, '\n'),
             cause.substr(0, cause.find("; last read")));
    } catch (const Json::out_of_range&) {
        fail("{}:{}: the header has a number that is too large", path, header.line);
    }
}

std::string text_of(const Json& value) {
    return value.is_string() ? value.get<std::string>() : value.dump();
}

Entry::Entry(const Json& json) : json_(json) {
    if (!json.is_object()) fail("it must be an object, in braces");
}

const Json* Entry::find(std::string_view key) const {
    for (auto item = json_.begin(); item != json_.end(); ++item) {
        if (lower_case(item.key()) == lower_case(key) && !item->is_null()) return &*item;
    }
    return nullptr;
}

std::string Entry::text(std::string_view key) const {
    const Json* value = find(key);
    return value != nullptr ? text_of(*value) : "";
}

std::optional<double> Entry::number(std::string_view key) const {
    const Json* value = find(key);
    return value != nullptr ? std::optional(number_of(*value, key)) : std::nullopt;
}

const Json& Entry::list(std::string_view key) const {
    static const Json none = Json::array();
    const Json* value = find(key);
    if (value != nullptr && !value->is_array()) fail("{} must be a list, in square brackets", key);
    return value != nullptr ? *value : none;
}

std::vector<double> Entry::numbers(std::string_view key) const {
    std::vector<double> all;
    for (const Json& value : list(key)) all.push_back(number_of(value, key));
    return all;
}

}  // namespace gobo::isf
