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

    /// Whether it would ever give this name, or any name that the other would, if they lay in one folder.
    bool matches(const std::string& name) const { return number_in(name).has_value(); }
    bool overlaps(const SequencePattern& other) const;

private:
    std::optional<std::int64_t> number_in(const std::string& name) const;

    std::filesystem::path folder_;
    std::string before_;
    std::string after_;
    int digits_ = 1;
};

}  // namespace gobo
