#pragma once

#include <filesystem>

// Where the operating system expects things to be kept.

namespace gobo::studio {

std::filesystem::path default_state_file();

/// For recordings and snapshots. It need not exist.
std::filesystem::path default_capture_folder();

std::filesystem::path home_folder();

}  // namespace gobo::studio
