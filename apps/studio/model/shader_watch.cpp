#include "shader_watch.hpp"

#include "shader_files.hpp"

namespace gobo::studio {

void ShaderWatch::look(const Lineup& lineup) {
    if (looking_.valid() && !is_ready(looking_)) return;
    looking_ = worker_.post([this, lineup] {
        auto before = std::exchange(files_, {});
        for (const ChosenEffect& effect : lineup) {
            const auto& text = effect.type->source;
            if (!text) continue;
            files_.insert(before.extract(text->path));
            files_.try_emplace(text->path, *text, [path = text->path] { return read_shader(path); });
        }
        for (auto& [path, file] : files_) look_at(file);
    });
}

void ShaderWatch::look_at(SavedFile<ShaderText>& file) try {
    if (const std::optional<ShaderText> text = file.look())
        saved_(std::make_shared<EffectType>(shader_effect(*text)));
} catch (const std::exception& error) {
    complain_(error.what());
}

}  // namespace gobo::studio
