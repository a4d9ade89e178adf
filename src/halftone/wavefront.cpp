// A pixel needs the errors to its left and above it, so a row may start once the one above is a few pixels
// ahead. A band of 64 rows goes along together, one row in each lane:
//
//     lane 0   . . . . . . . . X          One step does every X. The errors of each step are kept side by
//     lane 1   . . . . . . X              side, so what a tap brings to all lanes is one load: from `delay`
//     lane 2   . . . . X                  steps back, and `dy` lanes over. The last rows of the band above
//     lane 3   . . X                      stand in the lanes before lane 0.

#include <bit>

#include "pass.hpp"
#include "relay.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wavefront.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include "transpose-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gobo::halftone::HWY_NAMESPACE {
namespace {

/// A vector is never longer than a run of a Tile.
constexpr hn::CappedTag<Signal, 16> d;
constexpr hn::Rebind<std::uint8_t, decltype(d)> d8;
using V = hn::Vec<decltype(d)>;
constexpr int lanes = static_cast<int>(hn::MaxLanes(d));
constexpr int vectors = band_rows / lanes;

HWY_INLINE V splat(int value) {
    return hn::Set(d, static_cast<Signal>(value));
}

HWY_INLINE V load_bytes(const std::uint8_t* from) {
    return hn::PromoteTo(d, hn::LoadU(d8, from));
}

struct alignas(64) StepErrors {
    Signal* lanes() { return all + max_reach; }

    Signal all[max_reach + band_rows];
};

/// What all the bands of a pass share.
struct Course {
    struct Source {
        int delay;
        int dy;
        Signal weights[lanes];
    };

    Course(std::span<const FixedTap> taps, int width, int height, int channels)
        : relay((height + band_rows - 1) / band_rows) {
        // A load that spans two stores must wait for both to reach the cache, so rows keep further apart
        // than they have to.
        constexpr int slack = 2;
        for (const FixedTap& tap : taps) {
            if (tap.dy > 0) skew = std::max(skew, (slack - tap.dx + tap.dy - 1) / tap.dy);
            depth = std::max(depth, (tap.dy + 7) / 8 * 8);
        }
        for (const FixedTap& tap : taps) {
            Source& source = sources.emplace_back(Source{tap.dx + tap.dy * skew, tap.dy});
            std::ranges::fill(source.weights, tap.weight);
            history = std::max(history, source.delay);
        }
        steps = width + (band_rows - 1) * skew;
        lead = band_rows * skew;
        handover.resize(static_cast<std::size_t>(steps + tile_steps + lead) * channels * depth);
    }

    std::vector<Source> sources;
    int skew = 1;
    int history = 0;
    int steps = 0;
    /// The errors of a band's last `depth` rows, for each step and channel. The band below reads `lead`
    /// steps ahead of where it writes its own.
    std::vector<Signal> handover;
    int depth = 0;
    int lead = 0;
    Relay relay;
};

template <class Quantiser, bool Binary>
class Wavefront {
    static constexpr int channels = Quantiser::channels;

public:
    Wavefront(const Pass<Quantiser>& pass, Course& course)
        : pass_(pass),
          course_(course),
          ring_mask_(static_cast<int>(std::bit_ceil(course.history + 1U)) - 1),
          ring_((ring_mask_ + 1) * channels) {
        for (int lane = 0; lane < band_rows; ++lane) lags_[lane] = static_cast<Signal>(lane * course.skew);
    }

    void run_band(int band) {
        constexpr int leg = 8 * tile_steps;
        const int top = band * band_rows;
        for (int step = 0; step < course_.steps; step += tile_steps) {
            if (step % leg == 0) course_.relay.pass(band, step, step + leg + course_.lead);
            if (step == 0) begin_band();
            const TilePlace place{top, step, course_.skew};
            load(place);
            pass_.moves_threshold() ? run_tile<true>(place) : run_tile<false>(place);
            if constexpr (Binary) move_tile(pass_.output, place, tile_);
        }
        course_.relay.pass(band, INT32_MAX, 0);
    }

private:
    Signal* errors(int step, int channel) { return ring_[(step & ring_mask_) * channels + channel].lanes(); }

    Signal* handover(int step, int channel) {
        return course_.handover.data() + (step * channels + channel) * course_.depth;
    }

    void begin_band() {
        std::ranges::fill(ring_, StepErrors{});
        for (int step = -course_.history; step < 0; ++step) {
            for (int c = 0; c < channels; ++c)
                std::copy_n(handover(step + course_.lead, c), course_.depth, errors(step, c) - course_.depth);
        }
    }

    /// Turns a grid's bytes for this tile into signals, a vector at a time.
    template <class Convert>
    HWY_INLINE void expand(Shades grid, TilePlace place, Signal (&to)[tile_steps][band_rows],
                           Convert convert) {
        move_tile(grid, place, tile_);
        for (int step = 0; step < tile_steps; ++step) {
            for (int lane = 0; lane < band_rows; lane += lanes)
                convert(tile_.at(step, lane), &to[step][lane]);
        }
    }

    void load(TilePlace place) {
        const Tone& tone = pass_.tone;
        const V black = splat(tone.black);
        const V span = splat(tone.span);
        const V gain = splat(tone.gain);
        for (int c = 0; c < channels; ++c) {
            prefetch(pass_.input[c], place);
            if (tone.gain == 0) {
                expand(pass_.input[c], place, signals_[c], [&](const std::uint8_t* codes, Signal* to) {
                    for (int i = 0; i < lanes; ++i) to[i] = tone.table[codes[i]];
                });
                continue;
            }
            expand(pass_.input[c], place, signals_[c], [&](const std::uint8_t* codes, Signal* to) HWY_ATTR {
                const V shade = hn::Clamp(load_bytes(codes) - black, hn::Zero(d), span);
                hn::Store(hn::MulFixedPoint15(hn::ShiftLeft<7>(shade), gain), d, to);
            });
        }
        if (pass_.nudge.data != nullptr) {
            const V nudge_gain = splat(pass_.nudge_gain);
            expand(pass_.nudge, place, nudges_, [&](const std::uint8_t* bytes, Signal* to) HWY_ATTR {
                hn::Store(hn::MulFixedPoint15(hn::ShiftLeft<8>(load_bytes(bytes) - splat(128)), nudge_gain),
                          d, to);
            });
        }
        if (pass_.pull.data == nullptr) return;
        expand(pass_.pull, place, pulls_, [&](const std::uint8_t* bytes, Signal* to) HWY_ATTR {
            hn::Store(hn::ShiftLeft<7>(load_bytes(bytes)), d, to);
        });
        if constexpr (Binary) {
            expand(pass_.last, place, before_[0], [&](const std::uint8_t* levels, Signal* to) HWY_ATTR {
                hn::Store(load_bytes(levels) * splat(full), d, to);
            });
        } else {
            for (int step = 0; step < tile_steps; ++step) {
                for_each_pixel(pass_.last, place, step, [&](int lane, auto index) {
                    const auto value = pass_.quantiser.value(index);
                    for (int c = 0; c < channels; ++c) before_[c][step][lane] = static_cast<Signal>(value[c]);
                });
            }
        }
    }

    /// The processor follows a few rows at once, and not 64. This asks for the next band in plain order.
    HWY_INLINE void prefetch(Shades grid, TilePlace place) const {
        const int tiles = (course_.steps + tile_steps - 1) / tile_steps;
        const int tile = place.step / tile_steps;
        const int top = place.top + band_rows;
        const int end = std::min(top + (tile + 1) * band_rows / tiles, grid.height);
        for (int y = top + tile * band_rows / tiles; y < end; ++y) {
            for (int x = 0; x < grid.width; x += 64) hwy::Prefetch(grid.row(y) + x);
        }
    }

    /// Visits the lanes that are inside the grid at this step of the tile.
    template <class T, class Visit>
    HWY_INLINE static void for_each_pixel(Grid<T> grid, TilePlace place, int step, Visit visit) {
        const int x = place.step + step;
        const int begin = x < grid.width ? 0 : (x - grid.width) / place.skew + 1;
        const int end = std::min({x / place.skew + 1, grid.height - place.top, band_rows});
        T* const row = grid.row(place.top);
        const std::ptrdiff_t stride = grid.stride - place.skew;
        for (int lane = begin; lane < end; ++lane) visit(lane, row[x + lane * stride]);
    }

    HWY_INLINE void gather(int step, int tile_step, int channel, V (&value)[vectors]) {
        for (int v = 0; v < vectors; ++v) value[v] = hn::Load(d, &signals_[channel][tile_step][v * lanes]);
        for (const Course::Source& source : course_.sources) {
            const Signal* from = errors(step - source.delay, channel) - source.dy;
            const V weight = hn::LoadU(d, source.weights);
            for (int v = 0; v < vectors; ++v)
                value[v] =
                    hn::SaturatedAdd(value[v], hn::MulFixedPoint15(hn::LoadU(d, from + v * lanes), weight));
        }
        if constexpr (!Binary) {
            const V least = splat(pass_.quantiser.least()[channel]);
            const V most = splat(pass_.quantiser.most()[channel]);
            for (V& each : value) each = hn::Clamp(each, least, most);
        }
    }

    template <bool Moved>
    HWY_INLINE V wanted(V value, int tile_step, int channel, int lane) const {
        if constexpr (!Moved) return value;
        const V away = hn::SaturatedSub(hn::Load(d, &before_[channel][tile_step][lane]), value);
        const V pulled =
            hn::SaturatedAdd(value, hn::MulFixedPoint15(away, hn::Load(d, &pulls_[tile_step][lane])));
        return hn::SaturatedAdd(pulled, hn::Load(d, &nudges_[tile_step][lane]));
    }

    /// Lanes that are to the left or right of the grid must leave no error.
    HWY_INLINE void keep(int step, int channel, V (&error)[vectors]) {
        const int width = pass_.output.width;
        if (step < course_.lead || step >= width) {
            for (int v = 0; v < vectors; ++v) {
                const V x = splat(step) - hn::Load(d, lags_ + v * lanes);
                error[v] = hn::IfThenElseZero(hn::And(x > splat(-1), x < splat(width)), error[v]);
            }
        }
        Signal* const own = errors(step, channel);
        for (int v = 0; v < vectors; ++v) hn::Store(error[v], d, own + v * lanes);
        const int depth = course_.depth;
        const Signal* const above = handover(step + course_.lead, channel);
        Signal* const below = handover(step, channel);
        for (int i = 0; i < depth; i += 8) {
            std::memcpy(own - depth + i, above + i, 8 * sizeof(Signal));
            std::memcpy(below + i, own + band_rows - depth + i, 8 * sizeof(Signal));
        }
    }

    template <bool Moved>
    HWY_NOINLINE void run_tile(TilePlace place) {
        for (int at = 0; at < tile_steps; ++at) {
            const int step = place.step + at;
            V value[channels][vectors];
            for (int c = 0; c < channels; ++c) gather(step, at, c, value[c]);
            if constexpr (Binary) {
                for (int v = 0; v < vectors; ++v) {
                    const V white =
                        hn::VecFromMask(d, wanted<Moved>(value[0][v], at, 0, v * lanes) > splat(full / 2));
                    value[0][v] = hn::SaturatedSub(value[0][v], hn::And(white, splat(full)));
                    hn::StoreU(hn::DemoteTo(d8, hn::Neg(white)), d8, tile_.at(at, v * lanes));
                }
            } else {
                look_up<Moved>(place, at, value);
            }
            for (int c = 0; c < channels; ++c) keep(step, c, value[c]);
        }
    }

    /// Tables are read a lane at a time. No lane waits for another, so the reads overlap.
    template <bool Moved>
    HWY_INLINE void look_up(TilePlace place, int at, V (&value)[channels][vectors]) {
        alignas(64) std::uint16_t asked[channels][band_rows];
        for (int c = 0; c < channels; ++c) {
            for (int v = 0; v < vectors; ++v) {
                const V inside =
                    hn::Clamp(wanted<Moved>(value[c][v], at, c, v * lanes), hn::Zero(d), splat(full));
                hn::Store(inside, d, reinterpret_cast<Signal*>(&asked[c][v * lanes]));
            }
        }
        const Quantiser& find = pass_.quantiser;
        for_each_pixel(pass_.output, place, at, [&](int lane, auto& index) {
            typename Quantiser::Value signal;
            for (int c = 0; c < channels; ++c) signal[c] = asked[c][lane];
            const auto found = find.nearest(signal);
            const auto tone = find.value(found);
            index = found;
            for (int c = 0; c < channels; ++c) chosen_[c][lane] = static_cast<Signal>(tone[c]);
        });
        for (int c = 0; c < channels; ++c) {
            for (int v = 0; v < vectors; ++v)
                value[c][v] = hn::SaturatedSub(value[c][v], hn::Load(d, &chosen_[c][v * lanes]));
        }
    }

    Tile tile_{};
    alignas(64) Signal signals_[channels][tile_steps][band_rows]{};
    alignas(64) Signal before_[channels][tile_steps][band_rows]{};
    alignas(64) Signal pulls_[tile_steps][band_rows]{};
    alignas(64) Signal nudges_[tile_steps][band_rows]{};
    alignas(64) Signal chosen_[channels][band_rows]{};
    alignas(64) Signal lags_[band_rows]{};
    const Pass<Quantiser>& pass_;
    Course& course_;
    int ring_mask_;
    std::vector<StepErrors> ring_;
};

template <bool Binary, class Quantiser>
void run(const Pass<Quantiser>& pass, std::span<const FixedTap> taps, const Workers& workers) {
    Course course(taps, pass.output.width, pass.output.height, Quantiser::channels);
    const auto work = [&] {
        const auto wavefront = std::make_unique<Wavefront<Quantiser, Binary>>(pass, course);
        for (int band = course.relay.take(); band >= 0; band = course.relay.take()) wavefront->run_band(band);
    };
    workers.count > 1 && workers.run ? workers.run(work) : work();
}

}  // namespace

void run_levels(const Pass<Ladder>& pass, std::span<const FixedTap> taps, const Workers& workers) {
    pass.quantiser.is_binary() ? run<true>(pass, taps, workers) : run<false>(pass, taps, workers);
}

void run_colors(const Pass<PaletteMap>& pass, std::span<const FixedTap> taps, const Workers& workers) {
    run<false>(pass, taps, workers);
}

const char* target_name() {
    return hwy::TargetName(HWY_TARGET);
}

}  // namespace gobo::halftone::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gobo::halftone {

HWY_EXPORT(run_levels);
HWY_EXPORT(run_colors);
HWY_EXPORT(target_name);

void diffuse_raster(const Pass<Ladder>& pass, std::span<const FixedTap> taps, const Workers& workers) {
    HWY_DYNAMIC_DISPATCH(run_levels)(pass, taps, workers);
}

void diffuse_raster(const Pass<PaletteMap>& pass, std::span<const FixedTap> taps, const Workers& workers) {
    HWY_DYNAMIC_DISPATCH(run_colors)(pass, taps, workers);
}

const char* wavefront_target() {
    return HWY_DYNAMIC_DISPATCH(target_name)();
}

}  // namespace gobo::halftone
#endif
