#include <algorithm>
#include <array>

#include "amber_toml.hpp"
#include "fail.hpp"
#include "handheld_toml.hpp"
#include "incognito_toml.hpp"
#include "matrix_toml.hpp"
#include "neon_toml.hpp"
#include "preset.hpp"
#include "sketch_toml.hpp"
#include "text.hpp"
#include "typewriter_toml.hpp"

namespace gobo {

std::span<const BuiltinPreset> builtin_presets() {
    static const std::array<BuiltinPreset, 7> presets{{{"matrix", embedded::matrix_toml},
                                                       {"amber", embedded::amber_toml},
                                                       {"typewriter", embedded::typewriter_toml},
                                                       {"incognito", embedded::incognito_toml},
                                                       {"sketch", embedded::sketch_toml},
                                                       {"neon", embedded::neon_toml},
                                                       {"handheld", embedded::handheld_toml}}};
    return presets;
}

// A file wins, so that a preset added to a later release cannot change what a command means.
const BuiltinPreset* find_builtin_preset(const std::string& name) {
    std::error_code missing;
    if (name.find_first_of("./\\") != std::string::npos || std::filesystem::is_regular_file(name, missing))
        return nullptr;
    std::vector<std::string> names;
    for (const BuiltinPreset& preset : builtin_presets()) {
        if (preset.name == lower_case(name)) return &preset;
        names.push_back(preset.name);
    }
    if (std::filesystem::exists(name + ".toml", missing)) names.insert(names.begin(), name + ".toml");
    fail<UsageError>("there is no preset or file '{}'; {}", name, suggest(name, names));
}

}  // namespace gobo
