#pragma once

#include <map>

#include "chain_edit.hpp"
#include "controllers.hpp"

namespace gobo::studio {

/// What a knob or pad moves. A parameter is known by its effect's name, so that its knob works in every look
/// that has that effect.
struct MidiTarget {
    static MidiTarget of_param(const ChainSpec& chain, const EffectSpec& effect, std::size_t param);
    static bool can_bind(const ParamSpec& spec);

    /// Empty for a look.
    std::string effect;
    std::string param;
    /// Among the chain's effects of that name, or else among the preset keys; from 0.
    std::size_t index = 0;

    bool operator==(const MidiTarget&) const = default;
};

struct MidiBinding {
    /// "CC 21" or "note 36".
    std::string label() const;

    bool is_note = false;
    int number = 0;
    MidiTarget target;

    bool operator==(const MidiBinding&) const = default;
};

/// Turns knobs and pads into edits and changes of look.
class MidiBindings {
public:
    struct Action {
        std::vector<ChainEdit> edits;
        std::optional<std::size_t> key;
    };

    /// `now` says where modulated parameters stand.
    Action receive(const MidiMessage& message, const ChainSpec& chain, const ModulatorInputs& now);

    /// Null if it has none.
    const MidiBinding* find(const MidiTarget& target) const;
    void forget(const MidiTarget& target);

    std::vector<MidiBinding> all;
    /// The next knob to move, or pad to be pressed, is bound to this.
    std::optional<MidiTarget> learning;

private:
    struct Knob {
        std::optional<double> position;
        /// What it last set, and where in the range that lies before rounding.
        std::optional<Value> value;
        double share = 0;
    };

    static std::optional<Value> turned(Knob& knob, double position, const ParamSpec& spec,
                                       const Value& present);

    std::map<int, Knob> knobs_;
};

}  // namespace gobo::studio
