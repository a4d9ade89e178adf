#include "lineup.hpp"

#include <algorithm>

namespace gobo {

const std::string& ChosenEffect::text_of(const ParamSpec& spec) const {
    const auto last = std::find_if(request.params.rbegin(), request.params.rend(),
                                   [&](const Chain::Assignment& given) { return given.first == spec.name; });
    return last != request.params.rend() ? last->second : spec.initial;
}

bool ChosenEffect::operator==(const ChosenEffect& other) const {
    return type == other.type && id == other.id && request.enabled == other.request.enabled &&
           request.params == other.request.params;
}

BuiltLineup::BuiltLineup(const Lineup& lineup, ChainOptions options, Host& host) {
    std::vector<EffectRequest> requests;
    for (const ChosenEffect& effect : lineup) {
        // Two shaders may share a name, but not a path.
        EffectType& type = registry_.emplace_back(*effect.type);
        if (type.source) type.name = type.source->path;
        requests.push_back({type.name, effect.request.params, effect.request.enabled});
    }
    options.registry = registry_;
    chain_.emplace(requests, options, host);
}

void BuiltLineup::adjust(const Lineup& lineup) {
    for (std::size_t i = 0; i < lineup.size(); ++i) {
        const Stage& stage = chain_->stages()[i];
        const ChosenEffect running{stage.type, stage.request};
        std::vector<Chain::Assignment> changes;
        for (const ParamSpec& spec : stage.type->params) {
            const std::string& wanted = lineup[i].text_of(spec);
            if (wanted != running.text_of(spec)) changes.emplace_back(spec.name, wanted);
        }
        if (!changes.empty()) chain_->set(i, changes);
        chain_->enable(i, lineup[i].request.enabled);
    }
}

bool is_adjustment(const Lineup& from, const Lineup& to) {
    return std::ranges::equal(from, to, [](const ChosenEffect& a, const ChosenEffect& b) {
        return a.type == b.type && a.id == b.id &&
               std::ranges::all_of(a.type->params, [&](const ParamSpec& spec) {
                   return spec.type != ParamType::file || a.text_of(spec) == b.text_of(spec);
               });
    });
}

}  // namespace gobo
