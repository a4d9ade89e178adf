#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <vector>

#include "frame.hpp"
#include "thread_pool.hpp"

namespace gobo {

/// Working rows for SIMD code. Each is aligned, and has room on both sides for a kernel's reach and for
/// a loop that runs on to the end of its last vector.
template <class T>
class Rows {
public:
    static constexpr int margin = 128;

    /// Allocates only to grow. What the rows hold is arbitrary, but safe to read.
    void resize(int width, int count) {
        width_ = width;
        count_ = count;
        stride_ = round_up(width, margin) + 2 * margin;
        std::size_t space = (stride_ * count + margin) * sizeof(T);
        items_.resize(space / sizeof(T));
        void* start = items_.data();
        first_ = static_cast<T*>(std::align(64, sizeof(T), start, space)) + margin;
    }

    int width() const { return width_; }
    T* operator[](int row) const { return first_ + row * stride_; }

    /// The row that holds picture row `y`, when these are the latest few rows of a picture.
    T* ring(int y) const { return (*this)[y % count_]; }

    void fill(T value) { std::ranges::fill(items_, value); }

    /// Repeats the ends of a row into its margins, for kernels that reach past the picture.
    void extend(T* row, int reach) const {
        std::fill_n(row - reach, reach, row[0]);
        std::fill_n(row + width_, reach, row[width_ - 1]);
    }

    Rows() = default;
    Rows(const Rows&) = delete;
    Rows& operator=(const Rows&) = delete;

private:
    std::vector<T> items_;
    T* first_ = nullptr;
    std::ptrdiff_t stride_ = 0;
    int width_ = 0;
    int count_ = 0;
};

/// One thread's working rows, for a kernel that needs one set of each width.
struct BandScratch {
    Rows<std::int16_t> words;
    Rows<std::uint8_t> bytes;
};

/// The fewest rows that are worth another thread: some 100,000 pixels.
inline int least_band(int pixels_a_row) {
    return ceil_div(100'000, pixels_a_row);
}

/// Shares a frame's rows between threads, in bands that begin at multiples of `unit`. An RgbWriter needs an
/// even one.
template <class Job>
void for_row_bands(ThreadPool& threads, Size size, int unit, const Job& job) {
    threads.for_bands(ceil_div(size.height, unit), least_band(size.width * unit),
                      [&](int begin, int end, int) { job(begin * unit, std::min(end * unit, size.height)); });
}

}  // namespace gobo
