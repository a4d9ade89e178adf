#pragma once

#include <cstdint>

namespace gobo {

/// Copies the four bytes at each offset. On AMD's CPUs, and Intel's since their fix for Downfall, this plain
/// loop is several times as fast as the gather instruction. So kernels find a row's offsets first, then
/// call it, and then go on in vectors.
void gather_words(const void* base, const std::int32_t* offsets, int count, void* words);

}  // namespace gobo
