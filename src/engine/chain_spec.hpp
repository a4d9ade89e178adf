#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gobo/engine.hpp"
#include "modulator.hpp"
#include "registry.hpp"

namespace gobo {

inline constexpr std::size_t max_effects = 64;

/// One effect of a chain, found and checked. It holds a shader's text, so that file may change or vanish.
struct EffectSpec {
    /// With every parameter at its default, and a new id.
    EffectSpec(std::shared_ptr<const EffectType> found, std::string known_as);
    /// From text as a user types it. Throws a UsageError for a wrong name or value.
    explicit EffectSpec(const EffectRequest& request);

    const ParamSpec& param(std::size_t index) const { return param_at(*type, index); }

    /// What was set, which may be a modulator, or else the default.
    Value setting(std::size_t index) const;
    /// The same, with a modulator at rest.
    Value value(std::size_t index) const;
    Value value(std::string_view called) const { return value(find_param(*type, called)); }

    MaskChoice mask() const { return MaskChoice::parse(std::get<std::string>(value("layer.mask"))); }

    /// The files that its parameters name.
    std::vector<std::string> files() const;

    bool operator==(const EffectSpec& other) const {
        return type == other.type && id == other.id && enabled == other.enabled && values == other.values;
    }

    std::shared_ptr<const EffectType> type;
    /// As -e takes it.
    std::string name;
    /// One for each parameter, the layer's too: empty where it has not been set. An event that is set fires
    /// when the chain is loaded.
    std::vector<std::optional<Value>> values;
    bool enabled = true;
    /// Tells it from the others, wherever it is moved.
    int id;
    /// Where a file asks for it, for messages: "look.toml:3".
    std::string origin;
};

/// A chain as a plain value, which any thread may copy. ChainEdit changes it, and Renderer runs it.
using ChainSpec = std::vector<EffectSpec>;

ChainSpec make_chain(const std::vector<EffectRequest>& requests);

/// Throws a UsageError past max_effects.
void check_chain_length(std::size_t effects);

/// Whether they are one built-in effect, or shaders of the same text.
bool is_same_type(const EffectType& a, const EffectType& b);
/// Whether they differ only in values and in what is enabled.
bool has_same_effects(const ChainSpec& a, const ChainSpec& b);

/// Throws a UsageError, with the nearest name, if the chain takes a second input that is not among these.
void check_inputs(const ChainSpec& chain, std::span<const std::string> names);

/// Whether any parameter has a modulator for which this holds.
bool has_modulator(const ChainSpec& chain, const std::function<bool(const Modulator&)>& fits);
bool needs_audio(const ChainSpec& chain);

/// The size to render at where none is asked for, if an effect has one of its own.
std::optional<Size> natural_size(const ChainSpec& chain);

/// For whoever keeps a chain that has been loaded. Says whether any event was set.
bool clear_events(ChainSpec& chain);

}  // namespace gobo
