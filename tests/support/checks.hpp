#pragma once

#include <gmock/gmock.h>

#include "gobo/error.hpp"

/// Expects `statement` to throw `Kind` with `words` in its message.
#define EXPECT_REFUSED(statement, Kind, words) \
    EXPECT_THAT([&] { statement; }, testing::ThrowsMessage<Kind>(testing::HasSubstr(words)))
