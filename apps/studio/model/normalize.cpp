#include "normalize.hpp"

#include "shader_files.hpp"

namespace gobo::studio {

std::string absolute_path(const std::string& path) {
    std::filesystem::path whole;
    // A step back is kept, since what comes before it may be a link.
    for (const std::filesystem::path& part : std::filesystem::absolute(path)) {
        if (part != ".") whole /= part;
    }
    return whole.string();
}

ChainSpec normalized(ChainSpec chain) {
    for (EffectSpec& effect : chain) {
        effect.origin.clear();
        if (is_shader_path(effect.name)) {
            ShaderText text = *effect.type->source;
            effect.name = text.path = absolute_path(text.path);
            if (!text.vertex_path.empty()) text.vertex_path = absolute_path(text.vertex_path);
            if (text != *effect.type->source) effect.type = std::make_shared<EffectType>(shader_effect(text));
        }
        for (std::size_t i = 0; i < effect.values.size(); ++i) {
            const ParamSpec& spec = effect.param(i);
            std::optional<Value>& value = effect.values[i];
            if (value && *value == spec.parse(spec.initial)) value.reset();
            auto* text = value ? std::get_if<std::string>(&*value) : nullptr;
            if (text != nullptr && spec.names_file(*text)) *text = absolute_path(*text);
        }
    }
    return chain;
}

}  // namespace gobo::studio
