#include "catalog.hpp"

#include <algorithm>
#include <iterator>
#include <sstream>

#include "chain_edit.hpp"
#include "preset.hpp"
#include "shader_files.hpp"
#include "text.hpp"

namespace gobo::studio {
namespace {

using ValuesByEffect = std::map<std::string, decltype(EffectRequest::params)>;

/// For what does nothing by default, or shows nothing.
const ValuesByEffect& examples() {
    static const ValuesByEffect values{
        {"adjust", {{"saturation", "0.35"}, {"contrast", "1.3"}, {"exposure", "0.7"}}},
        {"erase", {{"mask", "background"}}},
        {"overlay", {{"mask", "background"}}}};
    return values;
}

/// A thumbnail is small: these keep an effect recognisable there, and cheap.
const ValuesByEffect& thumbnail_sizes() {
    static const ValuesByEffect values{
        {"ascii", {{"cell", "6"}}},      {"blur", {{"radius", "6"}}},   {"dither", {{"scale", "2"}}},
        {"edges", {{"sigma", "0.8"}}},   {"gameboy", {{"tile", "4"}}},  {"halftone", {{"spacing", "4"}}},
        {"litebrite", {{"rows", "24"}}}, {"pixelate", {{"tile", "6"}}}, {"skin", {{"lightmap", "256"}}}};
    return values;
}

/// Those that the effect has not set itself.
void fill_in(EffectSpec& effect, const ValuesByEffect& values) {
    if (!values.contains(effect.name)) return;
    for (const auto& [param, text] : values.at(effect.name)) {
        edit::Set set = parse_edit(effect, param, text);
        if (!effect.values[set.param]) effect.values[set.param] = std::move(set.value);
    }
}

}  // namespace

Catalog::Catalog() {
    for (const EffectType& type : builtin_effects())
        entries_.push_back({type.name, type.name, find_effect(type.name), type.description});
    for (const BuiltinPreset& preset : builtin_presets()) {
        entries_.push_back({preset.name, preset.name, nullptr, std::string(preset.description()),
                            parse_preset(preset.text, preset.name)});
    }
}

std::vector<CatalogEntry> Catalog::read_installed() {
    std::vector<CatalogEntry> entries;
    for (const auto& [name, path] : installed_shaders()) {
        // By name, a preset finds it on another machine too.
        const bool hidden =
            is_shader_path(name) || std::ranges::count(builtin_effects(), name, &EffectType::name) > 0;
        CatalogEntry& entry = entries.emplace_back(CatalogEntry{hidden ? path : name, name});
        try {
            entry.type = find_effect(path);
            entry.about = entry.type->description;
        } catch (const Error& error) {
            entry.about = error.what();
        }
    }
    return entries;
}

void Catalog::add(CatalogEntry entry) {
    const auto old = std::ranges::find_if(entries_, [&](const CatalogEntry& other) {
        return other.name == entry.name && other.preset.empty();
    });
    if (old == entries_.end()) return entries_.push_back(std::move(entry));
    const bool same =
        old->type && entry.type && (!old->type->source || *old->type->source == *entry.type->source);
    if (!same) *old = std::move(entry);
}

void Catalog::add(const EffectSpec& effect) {
    if (effect.type->source) add({effect.name, effect.type->name, effect.type, effect.type->description});
}

std::vector<const CatalogEntry*> Catalog::search(const std::string& query) const {
    std::istringstream stream(lower_case(query));
    const std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
    const auto has_all = [&](const std::string& text) {
        return std::ranges::all_of(
            words, [&](const std::string& word) { return text.find(word) != std::string::npos; });
    };
    std::array<std::vector<const CatalogEntry*>, 3> ranks;
    for (const CatalogEntry& entry : entries_) {
        const std::string name = lower_case(entry.label);
        if (words.size() == 1 && name == words[0]) {
            ranks[0].push_back(&entry);
        } else if (has_all(name)) {
            ranks[1].push_back(&entry);
        } else if (entry.is_usable() && has_all(name + " " + lower_case(entry.about + " " + entry.group()))) {
            ranks[2].push_back(&entry);
        }
    }
    for (const int rank : {1, 2})
        ranks[0].insert(ranks[0].end(), ranks.at(rank).begin(), ranks.at(rank).end());
    return ranks[0];
}

std::vector<CatalogGroup> Catalog::groups() const {
    std::vector<CatalogGroup> groups{{"Stylize"},    {"Retro"},  {"Presets"}, {"Color"},
                                     {"Distortion"}, {"Layers"}, {"3D"}};
    const auto own = std::ssize(groups);
    const auto key = [](const CatalogGroup& group) { return lower_case(group.name); };
    for (const CatalogEntry& entry : entries_) {
        auto group = std::ranges::find(groups, lower_case(entry.group()), key);
        if (group == groups.end()) group = groups.insert(group, {entry.group()});
        group->entries.push_back(&entry);
    }
    std::ranges::sort(groups.begin() + own, groups.end(), {}, key);
    return groups;
}

ChainSpec trial_chain(const CatalogEntry& entry) {
    // Read again, so that each effect has an id of its own.
    if (!entry.preset.empty())
        return parse_preset(std::ranges::find(builtin_presets(), entry.name, &BuiltinPreset::name)->text,
                            entry.name);
    ChainSpec chain = make_chain({{entry.name}});
    fill_in(chain[0], examples());
    return chain;
}

ChainSpec thumbnail_chain(const CatalogEntry& entry) {
    ChainSpec chain = entry.type ? ChainSpec{{entry.type, entry.name}} : entry.preset;
    for (int place = 0; EffectSpec & effect : chain) {
        // The same for every call, so that a thumbnail is made once.
        effect.id = place++;
        fill_in(effect, examples());
        fill_in(effect, thumbnail_sizes());
    }
    return chain;
}

}  // namespace gobo::studio
