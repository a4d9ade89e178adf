#include "catalog.hpp"

#include <algorithm>
#include <iterator>
#include <sstream>

#include "chain_edit.hpp"
#include "shader_files.hpp"
#include "text.hpp"

namespace gobo::studio {

Catalog::Catalog() {
    for (const EffectType& type : builtin_effects())
        entries_.push_back({type.name, type.name, find_effect(type.name), type.description});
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
    const auto old = std::ranges::find(entries_, entry.name, &CatalogEntry::name);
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
        } else if (entry.type && has_all(name + " " + lower_case(entry.about))) {
            ranks[2].push_back(&entry);
        }
    }
    for (const int rank : {1, 2})
        ranks[0].insert(ranks[0].end(), ranks.at(rank).begin(), ranks.at(rank).end());
    return ranks[0];
}

ChainSpec thumbnail_chain(const CatalogEntry& entry) {
    // A thumbnail is small: these keep an effect recognisable there, and cheap.
    static const std::map<std::string, decltype(EffectRequest::params)> shown{
        {"adjust", {{"saturation", "0.35"}, {"contrast", "1.3"}, {"exposure", "0.7"}}},
        {"blur", {{"radius", "6"}}},
        {"dither", {{"scale", "2"}}},
        {"edges", {{"sigma", "0.8"}}},
        {"gameboy", {{"tile", "4"}, {"exposure", "1"}}},
        {"litebrite", {{"rows", "20"}}},
        {"skin", {{"lightmap", "256"}}}};
    ChainSpec chain{{entry.type, entry.name}};
    // The same for every call, so that a thumbnail is made once.
    chain[0].id = 0;
    if (!shown.contains(entry.name)) return chain;
    for (const auto& [param, text] : shown.at(entry.name))
        apply_edit(chain, parse_edit(chain[0], param, text));
    return chain;
}

}  // namespace gobo::studio
