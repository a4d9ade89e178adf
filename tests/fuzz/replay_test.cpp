// The fuzzers' seeds, and the inputs with which they have found faults. A name begins with what must happen.

#include <gtest/gtest.h>

#include "files.hpp"
#include "gobo/error.hpp"
#include "targets.hpp"

namespace gobo::test {
namespace {

TEST(FuzzInputs, AreAcceptedOrRefusedAsTheirNamesSay) {
    for (const auto& [name, target] : fuzz_targets()) {
        int accepted = 0;
        for (const auto& file : std::filesystem::directory_iterator(GOBO_FUZZ_INPUTS "/" + name)) {
            SCOPED_TRACE(file.path().string());
            const std::string input = read_file(file);
            if (file.path().filename().string().starts_with("refused-")) {
                EXPECT_THROW(target(input), Error);
            } else {
                EXPECT_NO_THROW(target(input));
                ++accepted;
            }
        }
        EXPECT_GT(accepted, 0) << name;
    }
}

}  // namespace
}  // namespace gobo::test
