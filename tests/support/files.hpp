#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gobo::test {

/// A new folder that is removed, with all it holds, at the end of the scope.
class TempDir {
public:
    TempDir();
    ~TempDir();
    TempDir(const TempDir&) = delete;
    TempDir& operator=(const TempDir&) = delete;

    const std::filesystem::path& path() const { return path_; }
    std::string operator/(const std::string& name) const { return (path_ / name).make_preferred().string(); }

    /// The names in it, hidden ones too, sorted.
    std::vector<std::string> names() const;

private:
    std::filesystem::path path_;
};

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// A file of the public test data, or nothing if GOBO_TEST_DATA is unset. Under GOBO_NO_SKIPS, that throws.
std::optional<std::string> data_file(const std::string& name);

}  // namespace gobo::test

/// Declares `variable` as the path of a public test file, or skips the test.
#define GOBO_DATA_OR_SKIP(variable, name)                                        \
    if (!gobo::test::data_file(name)) GTEST_SKIP() << "GOBO_TEST_DATA is unset"; \
    const std::string variable = *gobo::test::data_file(name)
