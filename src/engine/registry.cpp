#include "registry.hpp"

#include <algorithm>

#include "fail.hpp"
#include "shader_files.hpp"
#include "text.hpp"

namespace gobo {
namespace {

std::string find_shader(const std::string& name) {
    const std::filesystem::path path(name);
    if (lower_case(path.extension().string()) == ".cube")
        fail<UsageError>("'{0}' is a LUT; give it to the effect lut, as file={0}", name);
    std::error_code missing;
    if (is_shader_path(name) && (path.has_parent_path() || std::filesystem::exists(path, missing)))
        return name;

    if (const auto file = find_installed_shader(is_shader_path(name) ? path.stem().string() : name))
        return *file;
    if (is_shader_path(name)) return name;
    std::vector<std::string> names;
    std::ranges::transform(builtin_effects(), std::back_inserter(names), &EffectType::name);
    for (const auto& [known, file] : installed_shaders()) names.push_back(known);
    if (std::filesystem::exists(name + ".fs", missing))
        fail<UsageError>("there is no effect '{0}'; did you mean './{0}.fs'?", name);
    fail<UsageError>("there is no effect '{}'; {}", name,
                     nearest_name(name, names) != nullptr ? suggest(name, names) : "gobo effects lists them");
}

}  // namespace

std::shared_ptr<const EffectType> find_effect(const std::string& name) {
    const auto registry = builtin_effects();
    const auto listed = std::ranges::find(registry, name, &EffectType::name);
    if (listed != registry.end()) return {std::shared_ptr<void>(), &*listed};
    return std::make_shared<EffectType>(shader_effect(read_shader(find_shader(name))));
}

std::size_t param_count(const EffectType& type) {
    return type.params.size() + layer_params().size();
}

const ParamSpec& param_at(const EffectType& type, std::size_t index) {
    if (index < type.params.size()) return type.params[index];
    if (index >= param_count(type)) fail<UsageError>("{} has no parameter number {}", type.name, index);
    index -= type.params.size();
    const bool is_hidden = std::ranges::count(type.params, layer_params()[index].name, &ParamSpec::name) > 0;
    return layer_params(is_hidden)[index];
}

std::size_t find_param(const EffectType& type, std::string_view name) {
    const auto found = std::ranges::find(type.params, name, &ParamSpec::name);
    if (found != type.params.end()) return found - type.params.begin();
    const std::span<const ParamSpec> layer = layer_params(name.starts_with(layer_prefix));
    if (const auto ours = std::ranges::find(layer, name, &ParamSpec::name); ours != layer.end())
        return type.params.size() + (ours - layer.begin());
    std::vector<std::string> own;
    std::ranges::transform(type.params, std::back_inserter(own), &ParamSpec::name);
    std::vector<std::string> all = own;
    std::ranges::transform(layer, std::back_inserter(all), &ParamSpec::name);
    const bool is_slip = own.empty() || nearest_name(name, all) != nullptr;
    fail<UsageError>("{} has no parameter '{}'; {}", type.name, name, suggest(name, is_slip ? all : own));
}

}  // namespace gobo
