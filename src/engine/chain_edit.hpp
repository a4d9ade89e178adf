#pragma once

#include <variant>

#include "chain_spec.hpp"

namespace gobo {

/// An `id` is an EffectSpec's, so that an edit still finds its effect after the chain has been reordered.
namespace edit {

struct Set {
    int id;
    std::size_t param;
    Value value;
};

struct Enable {
    int id;
    bool enabled;
};

/// Puts every parameter back to its default.
struct Reset {
    int id;
};

struct Append {
    EffectSpec effect;
};

struct Remove {
    int id;
};

struct Move {
    int id;
    std::size_t index;
};

/// Puts a shader's new text in the place of its old. The values that were set are carried over.
struct Reload {
    std::shared_ptr<const EffectType> shader;
};

struct Replace {
    ChainSpec chain;
};

}  // namespace edit

/// One change to a chain, whoever made it.
using ChainEdit = std::variant<edit::Set, edit::Enable, edit::Reset, edit::Append, edit::Remove, edit::Move,
                               edit::Reload, edit::Replace>;

/// Applies edits together, or throws and applies none.
using ApplyEdits = std::function<void(std::span<const ChainEdit>)>;

/// If it throws, the chain is as it was.
void apply_edit(ChainSpec& chain, const ChainEdit& change);
ChainSpec edited(ChainSpec chain, std::span<const ChainEdit> edits);

/// From a name and a value as a user types them. Throws a UsageError.
edit::Set parse_edit(const EffectSpec& effect, std::string_view param, std::string_view text);

/// Gives `to` the value that `from`, an earlier form of the same effect, has for its parameter `param`. A
/// number is clamped to the new range. Throws if it has no place there, since the default may hide less.
void carry_value(const EffectSpec& from, std::size_t param, EffectSpec& to);

/// Throws a UsageError if there is none.
const EffectSpec& effect_at(const ChainSpec& chain, std::size_t index);

}  // namespace gobo
