#pragma once

#include <map>

#include "lineup.hpp"
#include "saved_file.hpp"
#include "stream.hpp"
#include "worker.hpp"

namespace gobo::studio {

/// Tells when the file of a shader in the chain has been saved.
class ShaderWatch {
public:
    using Saved = std::function<void(std::shared_ptr<const EffectType>)>;

    /// Both are called on another thread.
    ShaderWatch(Saved saved, Warn complain) : saved_(std::move(saved)), complain_(std::move(complain)) {}

    /// To be called every so often. It does not wait.
    void look(const Lineup& lineup);

private:
    void look_at(SavedFile<ShaderText>& file);

    Saved saved_;
    Warn complain_;
    std::future<void> looking_;
    /// The worker's own.
    std::map<std::string, SavedFile<ShaderText>> files_;
    Worker worker_;
};

}  // namespace gobo::studio
