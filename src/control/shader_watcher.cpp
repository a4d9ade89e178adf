#include "shader_watcher.hpp"

#include "shader_files.hpp"

namespace gobo {

void ShaderWatcher::follow(const ChainSpec& chain) {
    auto before = std::exchange(files_, {});
    for (const EffectSpec& effect : chain) {
        const auto& text = effect.type->source;
        if (!text) continue;
        files_.insert(before.extract(text->path));
        std::vector<std::filesystem::path> paths = vertex_paths(text->path);
        paths.emplace(paths.begin(), text->path);
        files_.try_emplace(text->path, paths, *text, [path = text->path] { return read_shader(path); });
    }
}

void ShaderWatcher::poll(const std::function<void(const edit::Reload&)>& use, const Warn& warn) {
    for (auto& [path, file] : files_)
        file.poll([&](const ShaderText& text) { use({std::make_shared<EffectType>(shader_effect(text))}); },
                  warn);
}

bool ShaderWatcher::has_save() {
    return std::ranges::any_of(files_, [](auto& entry) { return entry.second.has_save(); });
}

}  // namespace gobo
