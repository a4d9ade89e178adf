#include "preset.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "basic_host.hpp"
#include "fail.hpp"
#include "migration.hpp"
#include "shader_files.hpp"
#include "text.hpp"

namespace gobo {
namespace {

namespace fs = std::filesystem;

class Reader {
public:
    explicit Reader(const fs::path& path) : path_(path) {}

    ChainSpec read(std::string_view text) const {
        const toml::table root = parse(text);
        const toml::node* version = root.get("version");
        // A newer format may have keys of its own, so this comes before they are looked at.
        if (version != nullptr) check_version(*version);
        check_keys(root, {"version", "effect"});
        if (version == nullptr)
            refuse(root, fmt::format("it has no version; begin with version = {}", preset_version));
        // A file that is half saved must not be taken for a chain that hides nothing.
        const toml::node* listed = root.get("effect");
        if (listed == nullptr) refuse(root, "it has no [[effect]]; for a chain of none, write effect = []");
        if (!listed->is_array()) refuse(*listed, "write [[effect]], with two brackets, above each effect");
        if (listed->as_array()->size() > max_effects) {
            refuse((*listed->as_array())[max_effects],
                   fmt::format("this effect is past the limit of {} in a chain", max_effects));
        }
        ChainSpec chain;
        for (const toml::node& effect : *listed->as_array())
            chain.push_back(read_effect(effect, version->value_or(0) == 1));
        return chain;
    }

private:
    toml::table parse(std::string_view text) const {
        if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
            fail("{}:1: it is UTF-16; save it as UTF-8", path_.string());
        }
        try {
            return toml::parse(text);
        } catch (const toml::parse_error& error) {
            std::istringstream lines{std::string(text)};
            std::string line;
            for (unsigned i = 0; i < error.source().begin.line; ++i) std::getline(lines, line);
            const std::string value = line.substr(std::min(line.find('='), line.size()));
            const bool bare = value.find_first_of("\"'") == std::string::npos &&
                              value.find_first_not_of("=0123456789.,- \t\r") != std::string::npos;
            fail("{}:{}: this is not TOML{} ({})", path_.string(), error.source().begin.line,
                 bare ? "; text and colours need quotes" : "", error.description());
        }
    }

    std::string origin(const toml::node& node) const {
        return fmt::format("{}:{}", path_.string(), node.source().begin.line);
    }

    [[noreturn]] void refuse(const toml::node& node, std::string_view cause) const {
        fail("{}: {}", origin(node), cause);
    }

    /// The command line is right whatever the file holds, so nothing here is a UsageError.
    template <class Work>
    decltype(auto) at(const toml::node& node, Work work) const {
        try {
            return work();
        } catch (const Error& error) {
            refuse(node, error.what());
        }
    }

    void check_version(const toml::node& node) const {
        const std::optional<std::int64_t> version = node.value_exact<std::int64_t>();
        if (!version || *version < 1)
            refuse(node, fmt::format("version must be a whole number, such as {}", preset_version));
        if (*version > preset_version) {
            refuse(node,
                   fmt::format("this preset is version {}, and this Gobo reads up to version {}; update Gobo",
                               *version, preset_version));
        }
    }

    void check_keys(const toml::table& table, const std::vector<std::string>& known,
                    const EffectType* type = nullptr) const {
        for (const auto& [key, value] : table) {
            if (std::ranges::count(known, key.str()) > 0) continue;
            if (type != nullptr && !error_from([&, name = key.str()] { find_param(*type, name); })) {
                refuse(value, fmt::format("{} is a parameter; put it under [effect.params]", key.str()));
            }
            refuse(value, fmt::format("unknown key '{}'; {}", key.str(), suggest(key.str(), known)));
        }
    }

    EffectSpec read_effect(const toml::node& node, bool is_version_1) const {
        const toml::table* table = node.as_table();
        if (table == nullptr) refuse(node, "write [[effect]] above each effect, and its name below that");
        const std::vector<std::string> keys{"name", "enabled", "params"};
        const std::optional<std::string> name = (*table)["name"].value_exact<std::string>();
        if (!name) {
            check_keys(*table, keys);
            refuse(node, "this effect needs a name in quotes, such as name = \"ascii\"");
        }
        EffectRequest request{is_shader_path(*name) ? (path_.parent_path() / *name).generic_string() : *name};
        if (is_version_1) request = {version_1_effect(request.name), version_1_defaults(request.name)};
        EffectSpec effect = at(*table->get("name"), [&] { return EffectSpec(request); });
        effect.origin = origin(node);
        const EffectType& type = *effect.type;
        if (is_version_1 && type.lies_over_input)
            effect.values[find_param(type, "layer.blend")] = static_cast<int>(Blend::replace);
        check_keys(*table, keys, &type);

        if (const toml::node* enabled = table->get("enabled")) {
            if (!enabled->is_boolean()) refuse(*enabled, "enabled must be true or false, without quotes");
            effect.enabled = enabled->as_boolean()->get();
        }
        const toml::node* params = table->get("params");
        if (params == nullptr) return effect;
        if (!params->is_table())
            refuse(*params, "write [effect.params], with one bracket, above the parameters");
        read_params(*params->as_table(), "", effect);
        return effect;
    }

    void read_params(const toml::table& params, const std::string& prefix, EffectSpec& effect) const {
        for (const auto& entry : params) {
            const std::string name = prefix + std::string(entry.first.str());
            if (name + "." == layer_prefix && entry.second.is_table()) {
                read_params(*entry.second.as_table(), name + ".", effect);
                continue;
            }
            at(entry.second, [&] {
                if (name == "enabled" && std::ranges::count(effect.type->params, name, &ParamSpec::name) == 0)
                    fail("enabled is no parameter; put it above [effect.params]");
                const std::size_t param = find_param(*effect.type, name);
                effect.values[param] =
                    effect.param(param).parse_setting(text_of(entry.second, effect.param(param)));
            });
        }
    }

    /// As it would be typed on the command line.
    std::string text_of(const toml::node& node, const ParamSpec& spec) const {
        if (const auto text = node.value_exact<std::string>()) {
            return spec.names_file(*text) ? (path_.parent_path() / *text).generic_string() : *text;
        }
        if (const toml::array* pair = node.as_array(); pair != nullptr && spec.type == ParamType::point) {
            if (pair->size() != 2 || !(*pair)[0].is_number() || !(*pair)[1].is_number())
                fail("{} must be two numbers", spec.name);
            return fmt::format("{},{}", (*pair)[0].value_or(0.0), (*pair)[1].value_or(0.0));
        }
        // The number 0xff8800 and the number 112233 would each be some other colour.
        if (spec.type == ParamType::color || spec.type == ParamType::text || spec.type == ParamType::file) {
            fail("{} must be in quotes", spec.name);
        }
        if (const auto truth = node.value_exact<bool>()) return fmt::to_string(*truth);
        if (const auto whole = node.value_exact<std::int64_t>()) return fmt::to_string(*whole);
        if (const auto real = node.value_exact<double>()) return fmt::to_string(*real);
        fail("{} must be one {} value", spec.name, type_name(spec.type));
    }

    const fs::path& path_;
};

}  // namespace

ChainSpec parse_preset(std::string_view text, const fs::path& path) {
    return Reader(path).read(text);
}

// A file wins, so that a preset added to a later release cannot change what a command means.
const BuiltinPreset* find_builtin_preset(const std::string& name) {
    std::error_code missing;
    if (name.find_first_of("./\\") != std::string::npos || std::filesystem::is_regular_file(name, missing))
        return nullptr;
    std::vector<std::string> names;
    for (const BuiltinPreset& preset : builtin_presets()) {
        if (preset.name == lower_case(name)) return &preset;
        names.push_back(preset.name);
    }
    if (std::filesystem::exists(name + ".toml", missing)) names.insert(names.begin(), name + ".toml");
    fail<UsageError>("there is no preset or file '{}'; {}", name, suggest(name, names));
}

ChainSpec load_preset(const std::string& name) {
    const BuiltinPreset* builtin = find_builtin_preset(name);
    return parse_preset(builtin != nullptr ? std::string(builtin->text) : read_preset_file(name), name);
}

ChainSpec load_builtin_preset(const std::string& name) {
    std::vector<std::string> names;
    for (const BuiltinPreset& preset : builtin_presets()) {
        names.push_back(preset.name);
        if (preset.name == lower_case(name) || name == std::to_string(names.size()))
            return parse_preset(preset.text, preset.name);
    }
    if (parse_number(name)) fail<UsageError>("the built-in presets go from 1 to {}", names.size());
    fail<UsageError>("there is no built-in preset '{}'; {}", name, suggest(name, names));
}

std::string read_preset_file(const std::string& path) {
    const Bytes bytes = read_regular_file(path, max_preset_mebibytes, "a preset");
    return {bytes.begin(), bytes.end()};
}

}  // namespace gobo
