#include "frame_clock.hpp"

#include <ctime>
#include <mutex>

namespace gobo {

FrameContext FrameClock::next_live(Ticks pts, std::optional<Pointer> pointer) {
    using namespace std::chrono;
    FrameContext context = next(pts, pointer);
    const system_clock::time_point now = system_clock::now();
    const std::time_t whole = system_clock::to_time_t(floor<seconds>(now));
    // Its result is shared.
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    if (const std::tm* local = std::localtime(&whole)) {
        context.date = {1900.0 + local->tm_year, 1.0 + local->tm_mon, 1.0 * local->tm_mday,
                        3600 * local->tm_hour + 60 * local->tm_min + local->tm_sec +
                            duration<double>(now - floor<seconds>(now)).count()};
    }
    return context;
}

}  // namespace gobo
