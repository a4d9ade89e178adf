#include "command_line.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gobo::studio {

std::string size_text(Size size) {
    const auto side = [](int length) { return length > 0 ? std::to_string(length) : ""; };
    return side(size.width) + "x" + side(size.height);
}

std::vector<std::string> run_command(const SourceChoice& source, const ChainSpec& chain,
                                     std::span<const std::string> more) {
    std::vector<std::string> words{program_word(), "run", source.name};
    if (source.size) words.insert(words.end(), {"--size", size_text(*source.size)});
    if (source.mirror) words.emplace_back("--mirror");
    const auto& [crop, zoom, fit, follows] = source.framing;
    if (fit != Framing::Fit::stretch)
        words.insert(words.end(), {"--fit", Framing::fit_names.at(static_cast<int>(fit))});
    if (crop) {
        const std::string corner =
            crop->corner ? fmt::format("+{}+{}", (*crop->corner)[0], (*crop->corner)[1]) : "";
        words.insert(words.end(), {"--crop", size_text(crop->size) + corner});
    }
    if (zoom != 1) words.insert(words.end(), {"--zoom", fmt::format("{}", zoom)});
    if (follows) words.emplace_back("--follow");
    for (const EffectSpec& effect : chain) {
        if (!effect.enabled) continue;
        words.insert(words.end(), {"-e", effect.name});
        for (std::size_t i = 0; i < effect.values.size(); ++i) {
            const ParamSpec& param = effect.param(i);
            if (effect.values[i]) words.push_back(param.name + "=" + param.format(*effect.values[i]));
        }
    }
    words.insert(words.end(), more.begin(), more.end());
    return words;
}

std::string shell_line(std::span<const std::string> words) {
    std::string line;
    for (const std::string& word : words) line.append(line.empty() ? "" : " ").append(shell_word(word));
    return line;
}

}  // namespace gobo::studio
