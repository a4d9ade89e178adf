// libFuzzer's entry, for the target that GOBO_FUZZ_TARGET names.

#include <cstdint>
#include <cstdlib>

#include "gobo/error.hpp"
#include "targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
    static const char* const name = std::getenv("GOBO_FUZZ_TARGET");
    static const gobo::test::FuzzTarget target = gobo::test::fuzz_targets().at(name != nullptr ? name : "");
    target({reinterpret_cast<const char*>(data), size});
    return 0;
} catch (const gobo::Error&) {
    return 0;
}
