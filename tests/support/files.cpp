#include "files.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>

#include "fail.hpp"

namespace gobo::test {

namespace fs = std::filesystem;

TempDir::TempDir() {
    do {
        path_ = fs::temp_directory_path() / fmt::format("gobo-test-{:08x}", std::random_device()());
    } while (!fs::create_directory(path_));
}

TempDir::~TempDir() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

std::vector<std::string> TempDir::names() const {
    std::vector<std::string> names;
    for (const auto& entry : fs::directory_iterator(path_)) names.push_back(entry.path().filename().string());
    std::ranges::sort(names);
    return names;
}

std::string read_file(const fs::path& path) {
    const std::ifstream file(path, std::ios::binary);
    if (!file) fail("cannot read {}", path.string());
    return (std::ostringstream() << file.rdbuf()).str();
}

void write_file(const fs::path& path, std::string_view bytes) {
    if (!(std::ofstream(path, std::ios::binary) << bytes)) fail("cannot write {}", path.string());
}

std::optional<std::string> data_file(const std::string& name) {
    const char* folder = std::getenv("GOBO_TEST_DATA");
    if (folder != nullptr && *folder != '\0') return (fs::absolute(folder) / name).string();
    if (std::getenv("GOBO_NO_SKIPS") != nullptr) fail("GOBO_TEST_DATA is unset, and GOBO_NO_SKIPS is set");
    return std::nullopt;
}

}  // namespace gobo::test
