#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "fail.hpp"
#include "preset.hpp"
#include "shader_files.hpp"
#include "text.hpp"

namespace gobo {
namespace {

namespace fs = std::filesystem;

std::string in_quotes(const std::string& text) {
    if (!decode_utf8(text)) fail("'{}' is not UTF-8, so a preset cannot hold it", text);
    std::ostringstream out;
    out << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
    return out.str();
}

/// A file beside the preset moves with it. One that was named from the root stays where it is.
std::string path_from(const fs::path& folder, const std::string& file) {
    const fs::path relative = fs::proximate(fs::absolute(file), folder);
    return fs::path(file).is_absolute() && *relative.begin() == ".." ? file : relative.generic_string();
}

std::string toml_of(const ParamSpec& spec, const Value& value, const fs::path& folder) {
    std::string text = spec.format(value);
    if (std::holds_alternative<Modulated>(value)) return in_quotes(text);
    if (spec.is_number() || std::holds_alternative<bool>(value)) return text;
    if (const auto* point = std::get_if<Point>(&value)) return fmt::format("[{}, {}]", point->x, point->y);
    if (!spec.names_file(text)) return in_quotes(text);
    const std::string path = path_from(folder, text);
    return in_quotes(spec.names_file(path) ? path : "./" + path);
}

std::string name_from(const fs::path& folder, const EffectSpec& effect) {
    if (!is_shader_path(effect.name)) return effect.name;
    const std::string path = path_from(folder, effect.type->source->path);
    return is_shader_path(path) ? path : "./" + path;
}

std::string format_effect(const EffectSpec& effect, const fs::path& folder) {
    std::string text = fmt::format("\n[[effect]]\nname = {}\n{}", in_quotes(name_from(folder, effect)),
                                   effect.enabled ? "" : "enabled = false\n");
    const char* heading = "\n[effect.params]\n";
    for (std::size_t i = 0; i < effect.values.size(); ++i) {
        const ParamSpec& spec = effect.param(i);
        if (!effect.values[i]) continue;
        text += fmt::format("{}{} = {}\n", std::exchange(heading, ""), spec.name,
                            toml_of(spec, *effect.values[i], folder));
    }
    return text;
}

/// Changes single values in the text of a preset, and leaves every other byte as it is.
class PresetText {
public:
    explicit PresetText(std::string text) : text_(std::move(text)) {}

    const std::string& text() const { return text_; }

    void append(const std::string& lines) { insert_lines(text_.size(), lines); }

    void set_version(int version) {
        const toml::table root = toml::parse(text_);
        replace(*root["version"].node(), std::to_string(version));
    }

    /// Only where the text has a plain name, and that has been found to mean a path.
    void rename(std::size_t index, const std::string& meant, const std::string& path) {
        const toml::table root = toml::parse(text_);
        const toml::node& name = *root["effect"][index]["name"].node();
        if (is_shader_path(meant) && !is_shader_path(name.value_or(std::string())))
            replace(name, in_quotes(path));
    }

    /// `param` is empty for the effect's `enabled`.
    void set(std::size_t index, const std::string& param, const std::string& value) {
        const toml::table root = toml::parse(text_);
        const auto effect = root["effect"][index];
        if (const toml::node* old =
                (param.empty() ? effect["enabled"] : effect["params"].at_path(param)).node())
            return replace(*old, value);
        if (param.empty())
            return insert_lines(line_after(*effect["name"].node()), "enabled = " + value + "\n");
        const std::string entry = param + " = " + value;
        const toml::table* params = effect["params"].as_table();
        if (params == nullptr)
            return insert_lines(line_after(last_of(*effect.as_table())),
                                "\n[effect.params]\n" + entry + "\n");
        if (params->is_inline()) {
            text_.insert(offset_of(params->source().begin) + 1, " " + entry + (params->empty() ? " " : ","));
            return;
        }
        const bool dotted = text_.at(offset_of(params->source().begin)) != '[';
        insert_lines(line_after(last_of(*params)), (dotted ? "params." : "") + entry + "\n");
    }

private:
    void replace(const toml::node& old, const std::string& value) {
        const std::size_t begin = offset_of(old.source().begin);
        text_.replace(begin, offset_of(old.source().end) - begin, value);
    }

    static const toml::node& last_of(const toml::table& table) {
        const toml::node* last = &table;
        for (const auto& [key, value] : table) {
            if (last == &table || last->source().end < value.source().end) last = &value;
        }
        return *last;
    }

    /// Lines and columns count from 1, and a column is a code point.
    std::size_t offset_of(toml::source_position place) const {
        std::size_t at = 0;
        for (unsigned line = 1; line < place.line; ++line)
            at = std::min(text_.find('\n', at), text_.size() - 1) + 1;
        for (unsigned column = 1; column < place.column && at < text_.size(); ++column) {
            ++at;
            while ((text_[at] & 0xc0) == 0x80) ++at;
        }
        return at;
    }

    std::size_t line_after(const toml::node& node) const {
        return offset_of({node.source().end.line + 1, 1});
    }

    void insert_lines(std::size_t at, std::string lines) {
        if (at > 0 && text_[at - 1] != '\n') lines.insert(0, "\n");
        const bool crlf = text_.find("\r\n") != std::string::npos;
        std::string ended;
        for (const char letter : lines) ended += letter == '\n' && crlf ? "\r\n" : std::string(1, letter);
        text_.insert(at, ended);
    }

    std::string text_;
};

/// Calls `differs` as PresetText::set() takes it. False if `listed` is not how `chain` begins.
template <class Differs>
bool compare(const ChainSpec& listed, const ChainSpec& chain, const fs::path& folder, Differs differs) {
    if (listed.size() > chain.size()) return false;
    for (std::size_t i = 0; i < listed.size(); ++i) {
        if (name_from(folder, listed[i]) != name_from(folder, chain[i])) return false;
        if (listed[i].enabled != chain[i].enabled) differs(i, "", fmt::to_string(chain[i].enabled));
        for (std::size_t param = 0; param < chain[i].values.size(); ++param) {
            const ParamSpec& spec = chain[i].param(param);
            if (spec.type == ParamType::event) continue;
            const std::string value = toml_of(spec, chain[i].setting(param), folder);
            const std::size_t old = find_param(*listed[i].type, spec.name);
            if (value != toml_of(listed[i].param(old), listed[i].setting(old), folder))
                differs(i, spec.name, value);
        }
    }
    return true;
}

}  // namespace

std::string format_preset(const ChainSpec& chain, const fs::path& path) {
    std::string text = fmt::format("version = {}\n{}", preset_version, chain.empty() ? "effect = []\n" : "");
    for (const EffectSpec& effect : chain) text += format_effect(effect, fs::absolute(path).parent_path());
    return text;
}

std::optional<std::string> update_preset(const std::string& text, const ChainSpec& chain,
                                         const fs::path& path) try {
    const fs::path folder = fs::absolute(path).parent_path();
    // A newer version's file is refused here.
    const ChainSpec meant = parse_preset(text, path);
    PresetText preset(text);
    preset.set_version(preset_version);
    // A shader whose name has become built in is named by its path from now on.
    for (std::size_t i = 0; i < meant.size(); ++i)
        preset.rename(i, meant[i].name, name_from(folder, meant[i]));
    const ChainSpec listed = parse_preset(preset.text(), path);
    if (!compare(listed, chain, folder, std::bind_front(&PresetText::set, &preset))) return std::nullopt;
    for (std::size_t i = listed.size(); i < chain.size(); ++i) preset.append(format_effect(chain[i], folder));

    // TOML has more layouts than are foreseen here.
    const ChainSpec result = parse_preset(preset.text(), path);
    bool same = result.size() == chain.size();
    return compare(result, chain, folder, [&](const auto&...) { same = false; }) && same
               ? std::optional(preset.text())
               : std::nullopt;
} catch (const std::runtime_error&) {
    return std::nullopt;
}

}  // namespace gobo
