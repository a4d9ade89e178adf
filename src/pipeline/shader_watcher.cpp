#include "shader_watcher.hpp"

#include "shader_files.hpp"

namespace gobo {

ShaderWatcher::ShaderWatcher(Host& host, Warn warn, Warn inform)
    : host_(host),
      warn_(std::move(warn)),
      inform_(std::move(inform)),
      thread_([this](const std::stop_token& stop) { watch(stop); }) {}

void ShaderWatcher::watch(const std::stop_token& stop) {
    std::map<std::string, SavedFile<ShaderText>> files;
    while (!stop.stop_requested()) {
        std::this_thread::sleep_for(look_interval);
        auto before = std::exchange(files, {});
        std::unique_lock lock(mutex_);
        for (const auto& text : running_) {
            files.insert(before.extract(text->path));
            files.try_emplace(text->path, *text, [path = text->path] { return read_shader(path); });
        }
        lock.unlock();
        for (auto& [path, file] : files) look_at(file);
    }
}

void ShaderWatcher::look_at(SavedFile<ShaderText>& file) try {
    const std::optional<ShaderText> text = file.look();
    if (!text) return;
    Saved saved{std::make_shared<EffectType>(shader_effect(*text))};
    host_.in_shared_gl([&](gl::Context& context) { saved.compiled = saved.type->precompile(context); });
    const std::scoped_lock lock(mutex_);
    saved_.push_back(std::move(saved));
} catch (const std::exception& error) {
    complain(error.what());
}

void ShaderWatcher::complain(const std::string& cause) const {
    warn_(cause + "; the last good shader goes on");
}

bool ShaderWatcher::attempt(Saved& shader, Chain& chain) const {
    if (Clock::now() < shader.next_try) return false;
    try {
        chain.reload(shader.type);
    } catch (const std::exception& error) {
        if (std::exchange(shader.fault, error.what()) != error.what()) complain(shader.fault);
        shader.next_try = Clock::now() + looks_between_tries * look_interval;
        return false;
    }
    inform_("applied " + shader.type->source->path);
    return true;
}

bool ShaderWatcher::apply(Chain& chain) {
    std::unique_lock lock(mutex_);
    running_.clear();
    for (const Stage& stage : chain.stages()) {
        if (stage.type->source) running_.push_back(stage.type->source);
    }
    for (Saved& shader : std::exchange(saved_, {})) {
        const std::string path = shader.type->source->path;
        waiting_[path] = std::move(shader);
    }
    lock.unlock();
    bool changed = false;
    for (auto entry = waiting_.begin(); entry != waiting_.end();) {
        const bool applied = attempt(entry->second, chain);
        entry = applied ? waiting_.erase(entry) : std::next(entry);
        changed |= applied;
    }
    return changed;
}

}  // namespace gobo
