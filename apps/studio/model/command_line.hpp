#pragma once

#include <span>
#include <string>

#include "chain_spec.hpp"
#include "framing.hpp"

namespace gobo::studio {

/// What is fed to the chain.
struct SourceChoice {
    /// As gobo run's INPUT.
    std::string name = "demo";
    /// As --size.
    std::optional<Size> size;
    bool mirror = false;
    Framing framing;

    bool operator==(const SourceChoice&) const = default;
};

/// The words of the gobo run line for this. `more` come last.
std::vector<std::string> run_command(const SourceChoice& source, const ChainSpec& chain,
                                     std::span<const std::string> more);

/// What starts gobo in the usual shell.
std::string program_word();

/// As the usual shell must be given them: a POSIX one, or PowerShell.
std::string shell_word(const std::string& word);
std::string shell_line(std::span<const std::string> words);

/// As --size takes it.
std::string size_text(Size size);

}  // namespace gobo::studio
