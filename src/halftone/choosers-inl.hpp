// Compiled once for each SIMD target, hence Highway's kind of include guard.
#if defined(GOBO_HALFTONE_CHOOSERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GOBO_HALFTONE_CHOOSERS_INL
#undef GOBO_HALFTONE_CHOOSERS_INL
#else
#define GOBO_HALFTONE_CHOOSERS_INL
#endif

#include <cstring>

#include "band-inl.hpp"

// A chooser is a quantiser for a whole step of the wavefront. For each tile it is given begin(), then
// pull() and choose() for each step, and end(). Tables are read a lane at a time; no lane waits for another,
// so the reads overlap.

HWY_BEFORE_NAMESPACE();
namespace gobo::halftone::HWY_NAMESPACE {

inline constexpr int vectors = band_rows / lanes;

template <class Index>
struct Chooser {
    Chooser(int steps, int skew) : last(steps, skew), output(steps, skew) {}

    Band<Index> last;
    Band<Index> output;
};

HWY_INLINE V pulled(V value, V before) {
    return hn::SaturatedAdd(value, hn::MulFixedPoint15(hn::SaturatedSub(before, value), splat(pull)));
}

HWY_INLINE V within_full(V value) {
    return hn::Clamp(value, hn::Zero(d), splat(full));
}

struct LevelChooser : Chooser<std::uint8_t> {
    using Quantizer = LevelQuantizer;
    using Step = V[1][vectors];
    using Chooser::Chooser;

    void begin(int step, bool pulls) {
        if (pulls) read_tile(last, step, before);
    }

    void end(int step) { write_tile(levels, output, step); }

    Tile before{};
    Tile levels{};
};

struct BinaryChooser : LevelChooser {
    static constexpr bool limits = false;
    using LevelChooser::LevelChooser;

    HWY_INLINE void pull(const LevelQuantizer& /*quantizer*/, int step, Step& wanted) const {
        for (int v = 0; v < vectors; ++v)
            wanted[0][v] =
                hn::SaturatedAdd(wanted[0][v], binary_pull_of(&before.steps[step % tile_steps][v * lanes]));
    }

    HWY_INLINE void choose(const LevelQuantizer& /*quantizer*/, int step, const Step& wanted, Step& value) {
        for (int v = 0; v < vectors; ++v) {
            const auto white = wanted[0][v] > splat(full / 2);
            value[0][v] = hn::IfThenElse(white, hn::SaturatedSub(value[0][v], splat(full)), value[0][v]);
            hn::Store(hn::DemoteTo(d8, hn::IfThenElseZero(white, splat(1))), d8,
                      &levels.steps[step % tile_steps][v * lanes]);
        }
    }
};

struct QuantizerChooser : LevelChooser {
    static constexpr bool limits = true;
    using LevelChooser::LevelChooser;

    HWY_INLINE void pull(const LevelQuantizer& quantizer, int step, Step& wanted) const {
        const std::uint8_t* old = before.steps[step % tile_steps];
        const Signal* values = quantizer.value_table();
        alignas(64) Signal signals[band_rows];
        HWY_UNROLL(8)
        for (int lane = 0; lane < band_rows; ++lane) signals[lane] = values[old[lane]];
        for (int v = 0; v < vectors; ++v) {
            const auto moved = load_bytes(old + v * lanes) == splat(Pass<LevelQuantizer>::moved);
            wanted[0][v] =
                hn::IfThenElse(moved, wanted[0][v], pulled(wanted[0][v], hn::Load(d, signals + v * lanes)));
        }
    }

    HWY_INLINE void choose(const LevelQuantizer& quantizer, int step, const Step& wanted, Step& value) {
        const std::uint8_t* nearest = quantizer.nearest_table();
        const Signal* values = quantizer.value_table();
        std::uint8_t* const chosen = levels.steps[step % tile_steps];
        alignas(64) Signal signals[band_rows];
        for (int v = 0; v < vectors; ++v) hn::Store(within_full(wanted[0][v]), d, signals + v * lanes);
        HWY_UNROLL(8)
        for (int lane = 0; lane < band_rows; ++lane) {
            const std::uint8_t level = nearest[signals[lane]];
            chosen[lane] = level;
            signals[lane] = values[level];
        }
        for (int v = 0; v < vectors; ++v)
            value[0][v] = hn::SaturatedSub(value[0][v], hn::Load(d, signals + v * lanes));
    }
};

/// What each lane asks of a palette, and PaletteMap::cell_of() that.
struct PaletteQuery {
    HWY_INLINE PaletteQuery(const PaletteMap& map, const V (&wanted)[3][vectors]) {
        for (int c = 0; c < 3; ++c) {
            for (int v = 0; v < vectors; ++v) hn::Store(within_full(wanted[c][v]), d, &asked[c][v * lanes]);
        }
        if (map.is_linear()) {
            const std::uint8_t* codes = map.code_table();
            for (int lane = 0; lane < band_rows; ++lane)
                cells[lane] = PaletteMap::cell_of(
                    {codes[asked[0][lane]], codes[asked[1][lane]], codes[asked[2][lane]]});
            return;
        }
        const hn::RebindToUnsigned<decltype(d)> du;
        for (int lane = 0; lane < band_rows; lane += lanes) {
            V blocks[3];
            V within[3];
            for (int c = 0; c < 3; ++c) {
                const V cell = hn::ShiftRight<7>(hn::Load(d, &asked[c][lane]) + splat(unit / 2 - 1));
                blocks[c] = hn::ShiftRight<2>(cell);
                within[c] = hn::And(cell, splat(3));
            }
            const V low = hn::ShiftLeft<14>(blocks[0]) + hn::ShiftLeft<10>(blocks[1]) +
                          hn::ShiftLeft<6>(blocks[2]) + hn::ShiftLeft<4>(within[0]) +
                          hn::ShiftLeft<2>(within[1]) + within[2];
            hn::StoreInterleaved2(hn::BitCast(du, low), hn::BitCast(du, hn::ShiftRight<2>(blocks[0])), du,
                                  reinterpret_cast<std::uint16_t*>(cells + lane));
        }
    }

    /// Its entry's number, or 0 if that is not known yet.
    HWY_INLINE std::uint16_t recall(const std::atomic<std::uint16_t>* cell_table, int lane) const {
        std::uint32_t cell = 0;
        std::memcpy(&cell, cells + lane, sizeof cell);
        return cell_table[cell].load(std::memory_order_relaxed);
    }

    int learn(const PaletteMap& map, int lane) const {
        return map.learn({asked[0][lane], asked[1][lane], asked[2][lane]}) + 1;
    }

    alignas(64) Signal asked[3][band_rows];
    alignas(64) std::uint32_t cells[band_rows];
};

struct PaletteChooser : Chooser<std::uint16_t> {
    static constexpr bool limits = true;
    using Quantizer = PaletteMap;
    using Step = V[3][vectors];
    using Entry = PaletteMap::Entry;
    using Chooser::Chooser;

    HWY_INLINE void begin(int step, bool pulls) {
        if (pulls) last.prefetch(step);
        output.prefetch(step);
    }

    void end(int /*step*/) {}

    /// Gives red, green, blue and index.
    HWY_INLINE static std::array<V, 4> unpack(const Entry* entries) {
        const hn::RebindToUnsigned<decltype(d)> du;
        hn::Vec<decltype(du)> r, g, b, index;
        hn::LoadInterleaved4(du, reinterpret_cast<const std::uint16_t*>(entries), r, g, b, index);
        return {hn::BitCast(d, r), hn::BitCast(d, g), hn::BitCast(d, b), hn::BitCast(d, index)};
    }

    HWY_INLINE void pull(const PaletteMap& map, int step, Step& wanted) {
        const Entry* const entries = map.entry_table();
        const std::uint16_t* old = last.column(step);
        const std::ptrdiff_t stride = last.stride();
        Entry found[band_rows];
        HWY_UNROLL(8)
        for (int lane = 0; lane < band_rows; ++lane, old += stride)
            found[lane] = entries[static_cast<std::uint16_t>(*old + 1)];
        for (int v = 0; v < vectors; ++v) {
            const std::array<V, 4> before = unpack(found + v * lanes);
            for (int c = 0; c < 3; ++c)
                wanted[c][v] =
                    hn::IfThenElse(before[3] < hn::Zero(d), wanted[c][v], pulled(wanted[c][v], before[c]));
        }
    }

    HWY_INLINE void choose(const PaletteMap& map, int step, const Step& wanted, Step& value) {
        const PaletteQuery query(map, wanted);
        const std::atomic<std::uint16_t>* const numbers = map.cell_table();
        const Entry* const entries = map.entry_table();
        std::uint16_t* to = output.column(step);
        const std::ptrdiff_t stride = output.stride();
        alignas(64) Entry found[band_rows];
        HWY_UNROLL(8)
        for (int lane = 0; lane < band_rows; ++lane, to += stride) {
            std::size_t number = query.recall(numbers, lane);
            if (HWY_UNLIKELY(number == 0)) number = query.learn(map, lane);
            std::memcpy(&found[lane], &entries[number], sizeof(Entry));
            *to = static_cast<std::uint16_t>(number - 1);
        }
        for (int v = 0; v < vectors; ++v) {
            const std::array<V, 4> chosen = unpack(found + v * lanes);
            for (int c = 0; c < 3; ++c) value[c][v] = hn::SaturatedSub(value[c][v], chosen[c]);
        }
    }
};

#if HWY_TARGET == HWY_SCALAR

using SmallPaletteChooser = PaletteChooser;

#else

/// The colours of a small palette fit in registers, where a shuffle looks up all lanes at once.
struct SmallPaletteChooser : LevelChooser {
    static constexpr bool limits = true;
    using Quantizer = PaletteMap;
    using Step = V[3][vectors];
    using LevelChooser::LevelChooser;

    /// For an index that is not the palette's, anything.
    HWY_INLINE static V channel_of(const PaletteMap& map, int channel, V index) {
        const hn::Repartition<std::uint8_t, decltype(d)> db;
        const auto twice = hn::BitCast(db, hn::Or(index, hn::ShiftLeft<8>(index)));
        const auto half = [&](int which) {
            return hn::BitCast(
                d, hn::TableLookupBytesOr0(hn::LoadDup128(db, map.byte_table(channel, which)), twice));
        };
        return hn::Or(hn::And(half(0), splat(0xff)), hn::ShiftLeft<8>(half(1)));
    }

    HWY_INLINE void pull(const PaletteMap& map, int step, Step& wanted) const {
        for (int v = 0; v < vectors; ++v) {
            const V old = load_bytes(&before.steps[step % tile_steps][v * lanes]);
            const auto moved = old == splat(255);
            for (int c = 0; c < 3; ++c)
                wanted[c][v] =
                    hn::IfThenElse(moved, wanted[c][v], pulled(wanted[c][v], channel_of(map, c, old)));
        }
    }

    HWY_INLINE void choose(const PaletteMap& map, int step, const Step& wanted, Step& value) {
        const PaletteQuery query(map, wanted);
        const std::atomic<std::uint16_t>* const table = map.cell_table();
        alignas(64) Signal numbers[band_rows];
        HWY_UNROLL(16)
        for (int lane = 0; lane < band_rows; ++lane)
            numbers[lane] = static_cast<Signal>(query.recall(table, lane));
        for (int v = 0; v < vectors; ++v) {
            if (HWY_UNLIKELY(!hn::AllFalse(d, hn::Load(d, numbers + v * lanes) == hn::Zero(d)))) {
                for (int lane = v * lanes; lane < (v + 1) * lanes; ++lane) {
                    if (numbers[lane] == 0) numbers[lane] = static_cast<Signal>(query.learn(map, lane));
                }
            }
            const V index = hn::Load(d, numbers + v * lanes) - splat(1);
            hn::Store(hn::DemoteTo(d8, index), d8, &levels.steps[step % tile_steps][v * lanes]);
            for (int c = 0; c < 3; ++c)
                value[c][v] = hn::SaturatedSub(value[c][v], channel_of(map, c, index));
        }
    }
};

#endif

}  // namespace gobo::halftone::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
