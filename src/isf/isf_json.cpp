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

/// Blanks each comma that has only a closing bracket after it.
std::string without_trailing_commas(std::string text) {
    std::size_t comma = std::string::npos;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text.compare(at, 2, "//") == 0) {
            at = std::min(text.find('\n', at), text.size());
        } else if (static_cast<unsigned char>(text[at]) > ' ') {
            if ((text[at] == ']' || text[at] == '}') && comma != std::string::npos) text[comma] = ' ';
            comma = text[at] == ',' ? at : std::string::npos;
            if (text[at] != '"') continue;
            for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
        }
    }
    return text;
}

}  // namespace

Json parse_header(const Comment& header, const std::string& path, std::string_view subject) {
    const auto shallow = [&](int depth, Json::parse_event_t, const Json&) {
        if (depth > 32) fail("{}:{}: {} is nested more than 32 deep", path, header.line, subject);
        return true;
    };
    try {
        return Json::parse(without_trailing_commas(header.text), shallow, true, true);
    } catch (const Json::parse_error& error) {
        const std::string_view read = std::string_view(header.text).substr(0, error.byte - 1);
        std::string_view cause = error.what();
        cause.remove_prefix(std::min(cause.size(), cause.find(": ") + 2));
        fail("{}:{}: {} is not valid JSON: {}", path, header.line + std::ranges::count(read, '\n'), subject,
             cause.substr(0, cause.find("; last read")));
    } catch (const Json::out_of_range&) {
        fail("{}:{}: {} has a number that is too large", path, header.line, subject);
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
