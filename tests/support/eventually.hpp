#pragma once

#include <gtest/gtest.h>

#include <chrono>
#include <thread>

namespace gobo::test {

/// Whether `condition` comes true. The limit only keeps a failure from hanging; it is no measure of speed.
template <class Condition>
bool eventually(Condition condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return true;
}

}  // namespace gobo::test

#define ASSERT_EVENTUALLY(condition) \
    ASSERT_TRUE(gobo::test::eventually([&] { return condition; })) << #condition << "\n"
