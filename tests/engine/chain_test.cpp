#include "chain_json.hpp"
#include "chains.hpp"
#include "checks.hpp"
#include "preset.hpp"
#include "random_frames.hpp"

namespace gobo::test {
namespace {

TEST(ChainSpec, AnyValuesSurviveTextJsonAndToml) {
    Dice dice(1);
    for (int round = 0; round < 10; ++round) {
        ChainSpec chain;
        for (const EffectType& type : builtin_effects()) {
            EffectSpec& effect = chain.emplace_back(EffectRequest{type.name, {}, dice.one_in(2)});
            for (std::size_t i = 0; i < type.params.size(); ++i) {
                const ParamSpec& spec = type.params[i];
                Value value = effect.value(i);
                const double share = dice.between(0, 997) / 997.0;
                if (spec.type == ParamType::real) value = std::lerp(spec.min, spec.max, share);
                if (spec.type == ParamType::color) value = Rgba{1, 32, dice.color().b, dice.color().r};
                if (spec.type == ParamType::point) value = Point{share, 1 - share};
                if (spec.type == ParamType::choice)
                    value = dice.between(0, static_cast<int>(spec.choices.size()) - 1);
                ASSERT_TRUE(spec.parse(spec.format(value)) == value) << type.name << " " << spec.name;
                if (!dice.one_in(3)) apply_edit(chain, edit::Set{effect.id, i, value});
            }
        }
        for (const ChainSpec& copy : {chain_from_json(Json::parse(json_text(chain_to_json(chain)))),
                                      parse_preset(format_preset(chain, "a.toml"), "a.toml")}) {
            ASSERT_TRUE(has_same_effects(copy, chain));
            for (std::size_t i = 0; i < chain.size(); ++i)
                ASSERT_TRUE(copy[i].values == chain[i].values && copy[i].enabled == chain[i].enabled)
                    << chain[i].name;
        }
    }
}

TEST(ChainSpec, ItsJsonHasEachValueInItsOwnType) {
    const ChainSpec chain =
        make_chain({{"ascii", {{"cell", "12"}, {"color", "MONO"}, {"foreground", "f80"}, {"invert", "on"}}},
                    {"skin", {{"center", "0.25,1"}}, false}});
    EXPECT_EQ(
        json_text(chain_to_json(chain)),
        R"([{"name":"ascii","enabled":true,"params":{"cell":12,"color":"mono","foreground":"#ff8800","invert":true}},)"
        R"({"name":"skin","enabled":false,"params":{"center":[0.25,1.0]}}])");
}

TEST(ChainEdit, AWrongValueOrEffectIsRefusedAndChangesNothing) {
    ChainSpec chain = make_chain({{"ascii"}});
    const ChainSpec before = chain;
    const auto put = [&](const char* name, const Value& value) {
        apply_edit(chain, edit::Set{chain[0].id, find_param(*chain[0].type, name), value});
    };
    EXPECT_REFUSED(put("cell", 3), UsageError, "ascii: cell must be a whole number from 4 to 64");
    EXPECT_REFUSED(put("cell", 8.0), UsageError, "one int value");
    EXPECT_REFUSED(put("boost", std::nan("")), UsageError, "boost must be");
    EXPECT_REFUSED(put("color", 2), UsageError, "no choice number 2");
    EXPECT_REFUSED(put("ramp", std::string("\xff")), UsageError, "UTF-8");
    EXPECT_REFUSED(apply_edit(chain, edit::Remove{-1}), Error, "no longer in the chain");
    EXPECT_REFUSED(apply_edit(chain, edit::Replace{ChainSpec(65, chain[0])}), UsageError, "limit of 64");
    EXPECT_TRUE(chain == before);
}

}  // namespace
}  // namespace gobo::test
