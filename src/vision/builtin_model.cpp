#include "fail.hpp"
#include "network.hpp"

namespace gobo::vision {

std::span<const std::uint8_t> builtin_model() {
#ifdef GOBO_HAS_MODEL
    static constexpr std::uint8_t model[] = {
    // NOLINT(modernize-avoid-c-arrays): the list gives the size.
#include "model.inc"
    };
    return model;
#else
    fail("this Gobo was built without the model that finds people; docs/install.md says how to give it that");
#endif
}

}  // namespace gobo::vision
