#include "shader_watcher.hpp"

#include "shader_files.hpp"

namespace gobo {

void ShaderWatcher::poll(const ChainSpec& chain, const std::function<void(const edit::Reload&)>& use,
                         const Warn& warn) {
    auto before = std::exchange(files_, {});
    for (const EffectSpec& effect : chain) {
        const auto& text = effect.type->source;
        if (!text) continue;
        files_.insert(before.extract(text->path));
        files_.try_emplace(text->path, *text, [path = text->path] { return read_shader(path); });
    }
    for (auto& [path, file] : files_)
        file.poll([&](const ShaderText& text) { use({std::make_shared<EffectType>(shader_effect(text))}); },
                  warn);
}

}  // namespace gobo
