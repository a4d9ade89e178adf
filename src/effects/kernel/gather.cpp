#include "gather.hpp"

#include <cstring>

namespace gobo {

void gather_words(const void* base, const std::int32_t* offsets, int count, void* words) {
    const auto* from = static_cast<const char*>(base);
    auto* to = static_cast<char*>(words);
#pragma GCC unroll 8
    for (int i = 0; i < count; ++i) std::memcpy(to + 4 * i, from + offsets[i], 4);
}

}  // namespace gobo
