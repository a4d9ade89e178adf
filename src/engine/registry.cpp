#include "registry.hpp"

#include <array>

#include "ascii/ascii.hpp"
#include "edges/edges.hpp"
#include "fail.hpp"
#include "sobel/sobel.hpp"
#include "text.hpp"

namespace gobo {
namespace {

template <class Items>
std::size_t index_of(const Items& items, std::string_view name, std::string_view complaint) {
    std::vector<std::string> names;
    for (const auto& item : items) {
        if (item.name == name) return names.size();
        names.push_back(item.name);
    }
    fail<UsageError>("{} '{}'; {}", complaint, name, suggest(name, names));
}

}  // namespace

Registry builtin_effects() {
    static const std::array types{ascii_effect(), edges_effect(), sobel_effect()};
    return types;
}

const EffectType& find_effect(Registry registry, std::string_view name) {
    return registry[index_of(registry, name, "there is no effect")];
}

std::size_t find_param(const EffectType& type, std::string_view name) {
    return index_of(type.params, name, type.name + " has no parameter");
}

}  // namespace gobo
