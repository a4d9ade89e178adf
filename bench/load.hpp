#pragma once

#include <chrono>
#include <ctime>
#include <thread>

#include "fail.hpp"
#include "process.hpp"

namespace gobo::test {

/// The percentage of one core that a process takes over the next `span`.
inline double load_of(const Process& process, std::chrono::seconds span) {
    clockid_t clock = 0;
    if (clock_getcpuclockid(process.pid(), &clock) != 0) fail("a process has ended: {}", process.errors());
    const auto used = [&] {
        timespec time{};
        clock_gettime(clock, &time);
        return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
    };
    const double before = used();
    std::this_thread::sleep_for(span);
    return 100 * (used() - before) / static_cast<double>(span.count());
}

}  // namespace gobo::test
