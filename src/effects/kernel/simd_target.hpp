#pragma once

namespace gobo {

/// The instruction set that the kernels run on now, such as "AVX2".
const char* simd_target();

}  // namespace gobo
