#pragma once

#include <memory>
#include <string>
#include <vector>

#include "chain.hpp"

namespace gobo {

/// An effect that has been found, with what is asked of it. A shader's text is held here, so its file may
/// change or vanish.
struct ChosenEffect {
    std::shared_ptr<const EffectType> type;
    EffectRequest request;
    /// Tells it from the others, wherever it is moved.
    int id = 0;

    /// As it would be typed: what was last set, or else the default.
    const std::string& text_of(const ParamSpec& spec) const;

    bool operator==(const ChosenEffect& other) const;
};

/// A chain as a plain value, which any thread may copy and build.
using Lineup = std::vector<ChosenEffect>;

using HostMaker = std::function<std::unique_ptr<Host>()>;

/// The chain that a lineup stands for.
class BuiltLineup {
public:
    /// The registry of `options` is not used.
    BuiltLineup(const Lineup& lineup, ChainOptions options, Host& host);

    Chain& chain() { return *chain_; }

    /// Takes the values and switches of a lineup of the same effects.
    void adjust(const Lineup& lineup);

private:
    std::vector<EffectType> registry_;
    std::optional<Chain> chain_;
};

/// Whether adjust() leads from one to the other without reading a file.
bool is_adjustment(const Lineup& from, const Lineup& to);

}  // namespace gobo
