#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace gobo {

/// A numbered sequence of files, such as frames/shot%04d.png.
class SequencePattern {
public:
    /// Nothing unless the file name holds %d or %0Nd. Any other per cent sign is an ordinary character.
    static std::optional<SequencePattern> parse(const std::filesystem::path& path);

    std::filesystem::path path_of(std::int64_t number) const;

    /// The numbers of the files that exist, in order.
    std::vector<std::int64_t> existing() const;

private:
    std::filesystem::path folder_;
    std::string before_;
    std::string after_;
    int digits_ = 1;
};

}  // namespace gobo
