#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "text.hpp"

namespace gobo {

/// The items that `wanted` names, in any letter case: those of which it is a whole name or, if there are
/// none, those of which it is part of one. `names_of` gives an item's names.
template <class Item, class Names>
std::vector<Item> match_name(const std::vector<Item>& items, const std::string& wanted, Names names_of) {
    const std::string key = lower_case(wanted);
    std::vector<Item> whole;
    std::vector<Item> part;
    for (const Item& item : items) {
        std::vector<std::string> names = names_of(item);
        std::ranges::transform(names, names.begin(), lower_case);
        const auto holds_key = [&](const std::string& name) { return name.find(key) != std::string::npos; };
        if (std::ranges::count(names, key) > 0) whole.push_back(item);
        if (std::ranges::any_of(names, holds_key)) part.push_back(item);
    }
    return whole.empty() ? part : whole;
}

}  // namespace gobo
