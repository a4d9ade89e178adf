// Compiled once for each SIMD target, hence Highway's kind of include guard.
#if defined(GOBO_HALFTONE_BAND_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GOBO_HALFTONE_BAND_INL
#undef GOBO_HALFTONE_BAND_INL
#else
#define GOBO_HALFTONE_BAND_INL
#endif

#include "signals-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gobo::halftone::HWY_NAMESPACE {

inline constexpr int band_rows = 64;
inline constexpr int tile_steps = 16;

/// A band's bytes for a few steps of the wavefront, with those of one step side by side.
struct alignas(64) Tile {
    std::uint8_t steps[tile_steps][band_rows];
};

/// A copy of a band's rows, each shifted right by its lag so that a step is a column. Going down 64 rows of
/// the picture itself would miss the cache at every one.
template <class T>
class Band {
public:
    /// An odd number of cache lines a row spreads a column over the whole cache.
    Band(int steps, int skew) : skew_(skew), stride_((steps + 127) / 128 * 128 + 128 + 64 / sizeof(T)) {}

    /// Until then it takes no memory.
    void use() { cells_.resize(band_rows * stride_ / (64 / sizeof(T))); }

    T* row(int lane) { return column(0) + lane * (stride_ + skew_); }
    T* column(int step) { return reinterpret_cast<T*>(cells_.data()) + step; }
    std::ptrdiff_t stride() const { return stride_; }

    /// Asks for a share of the cache lines that come after this tile's.
    HWY_INLINE void prefetch(int step) {
        constexpr int line = 64 / sizeof(T);
        constexpr int rows = band_rows * tile_steps / line;
        const T* next = column(step / line * line + line) + step % line / tile_steps * rows * stride_;
        for (int i = 0; i < rows; ++i) hwy::Prefetch(next + i * stride_);
    }

private:
    struct alignas(64) Line {
        T cells[64 / sizeof(T)];
    };

    int skew_;
    std::ptrdiff_t stride_;
    std::vector<Line> cells_;
};

#if HWY_TARGET == HWY_SCALAR

inline void read_tile(Band<std::uint8_t>& band, int step, Tile& tile) {
    for (int lane = 0; lane < band_rows; ++lane) {
        for (int i = 0; i < tile_steps; ++i)
            tile.steps[i][lane] = band.column(step + i)[lane * band.stride()];
    }
}

inline void write_tile(const Tile& tile, Band<std::uint8_t>& band, int step) {
    for (int lane = 0; lane < band_rows; ++lane) {
        for (int i = 0; i < tile_steps; ++i)
            band.column(step + i)[lane * band.stride()] = tile.steps[i][lane];
    }
}

#else

inline constexpr hn::CappedTag<std::uint8_t, band_rows> bytes;
inline constexpr int byte_lanes = static_cast<int>(hn::MaxLanes(bytes));
using Bytes = hn::Vec<decltype(bytes)>;

/// Each 16 bytes of the vector come from `apart` further on.
template <class D>
HWY_INLINE hn::Vec<D> load_blocks(D tag, const std::uint8_t* from, std::ptrdiff_t apart) {
    if constexpr (hn::MaxLanes(D()) == 16) {
        return hn::Load(tag, from);
    } else {
        const hn::Half<D> half;
        return hn::Combine(tag, load_blocks(half, from + hn::MaxLanes(half) / 16 * apart, apart),
                           load_blocks(half, from, apart));
    }
}

template <class D>
HWY_INLINE void store_blocks(hn::Vec<D> vector, D tag, std::uint8_t* to, std::ptrdiff_t apart) {
    if constexpr (hn::MaxLanes(D()) == 16) {
        hn::Store(vector, tag, to);
    } else {
        const hn::Half<D> half;
        store_blocks(hn::LowerHalf(half, vector), half, to, apart);
        store_blocks(hn::UpperHalf(half, vector), half, to + hn::MaxLanes(half) / 16 * apart, apart);
    }
}

HWY_INLINE void shuffle(const Bytes (&from)[16], Bytes (&to)[16]) {
    for (int i = 0; i < 8; ++i) {
        to[2 * i] = hn::InterleaveLower(bytes, from[i], from[i + 8]);
        to[2 * i + 1] = hn::InterleaveUpper(bytes, from[i], from[i + 8]);
    }
}

/// Transposes each 16x16 block: four perfect shuffles swap the four bits of the row with the column's.
HWY_INLINE void transpose(Bytes (&rows)[16]) {
    Bytes other[16];
    shuffle(rows, other);
    shuffle(other, rows);
    shuffle(rows, other);
    shuffle(other, rows);
}

inline void read_tile(Band<std::uint8_t>& band, int step, Tile& tile) {
    const std::ptrdiff_t stride = band.stride();
    band.prefetch(step);
    for (int lane = 0; lane < band_rows; lane += byte_lanes) {
        const std::uint8_t* from = band.column(step) + lane * stride;
        Bytes rows[16];
        for (int i = 0; i < 16; ++i, from += stride) rows[i] = load_blocks(bytes, from, 16 * stride);
        transpose(rows);
        for (int i = 0; i < 16; ++i) hn::Store(rows[i], bytes, &tile.steps[i][lane]);
    }
}

inline void write_tile(const Tile& tile, Band<std::uint8_t>& band, int step) {
    const std::ptrdiff_t stride = band.stride();
    band.prefetch(step);
    for (int lane = 0; lane < band_rows; lane += byte_lanes) {
        std::uint8_t* to = band.column(step) + lane * stride;
        Bytes rows[16];
        for (int i = 0; i < 16; ++i) rows[i] = hn::Load(bytes, &tile.steps[i][lane]);
        transpose(rows);
        for (int i = 0; i < 16; ++i, to += stride) store_blocks(rows[i], bytes, to, 16 * stride);
    }
}

#endif

}  // namespace gobo::halftone::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
