#include "file_names.hpp"

namespace gobo {

void check_file_name(const std::filesystem::path& /*path*/) {}

std::filesystem::path in_one_case(const std::filesystem::path& path) {
    return path;
}

void remove_at_exit(const std::filesystem::path& path) {
    std::error_code ignored;
    std::filesystem::remove(path, ignored);
}

}  // namespace gobo
