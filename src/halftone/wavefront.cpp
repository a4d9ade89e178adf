// A pixel needs the errors to its left and above it, so a row may start once the one above is a few pixels
// ahead. A band of 64 rows goes along together, one row in each lane:
//
//     lane 0   . . . . . . . . X          One step does every X. The errors of each step are kept side by
//     lane 1   . . . . . . X              side, so what a tap brings to all lanes is one load: from `delay`
//     lane 2   . . . . X                  steps back, and `dy` lanes over. The last rows of the band above
//     lane 3   . . X                      stand in the lanes before lane 0.

#include <cstring>

#include "band_scheduler.hpp"
#include "pass.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wavefront.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include "choosers-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gobo::halftone::HWY_NAMESPACE {
namespace {

/// The errors of one step and channel: the last rows of the band above, and then the band's own.
struct alignas(64) StepErrors {
    Signal all[max_reach + band_rows];
};

/// What all the bands of a pass share.
struct WavefrontState {
    struct alignas(64) Source {
        Signal weights[lanes];
        /// From a lane's own error to the one that it takes.
        std::ptrdiff_t offset;
    };

    WavefrontState(std::span<const FixedTap> taps, int width, int height, int channels)
        : scheduler((height + band_rows - 1) / band_rows) {
        // A load that spans two stores must wait for both to reach the cache, so rows keep further apart
        // than they have to.
        constexpr int slack = 3;
        for (const FixedTap& tap : taps) {
            if (tap.dy > 0) skew = std::max(skew, (slack - tap.dx + tap.dy - 1) / tap.dy);
            depth = std::max(depth, (tap.dy + 3) / 4 * 4);
        }
        for (const FixedTap& tap : taps) {
            const int delay = tap.dx + tap.dy * skew;
            Source& source = sources.emplace_back();
            source.offset = -delay * channels * (max_reach + band_rows) - tap.dy;
            std::ranges::fill(source.weights, tap.weight);
            history = std::max(history, delay);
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
    BandScheduler scheduler;
};

template <class Chooser>
class Wavefront {
    using Quantizer = typename Chooser::Quantizer;
    using Step = typename Chooser::Step;
    static constexpr int channels = Quantizer::channels;

public:
    Wavefront(const Pass<Quantizer>& pass, WavefrontState& state)
        : chooser_(state.steps, state.skew),
          pass_(pass),
          course_(state),
          inputs_(channels, {state.steps, state.skew}),
          nudges_(state.steps, state.skew),
          errors_((state.history + tile_steps) * channels) {
        for (int lane = 0; lane < band_rows; ++lane) lags_[lane] = static_cast<Signal>(lane * state.skew);
        for (Band<std::uint8_t>& input : inputs_) input.use();
        if (pass.nudges) nudges_.use();
        if (pulls()) chooser_.last.use();
        chooser_.output.use();
    }

    void run_band(int band) {
        constexpr int leg = 16 * tile_steps;
        const int top = band * band_rows;
        const int rows = std::min(band_rows, pass_.height() - top);
        for (int lane = 0; lane < rows; ++lane) fetch(top + lane, lane);
        std::ranges::fill(errors_, StepErrors{});
        ahead_ = {top + band_rows, 0};
        for (int step = 0; step < course_.steps - (band_rows - rows) * course_.skew; step += tile_steps) {
            if (step % leg == 0) course_.scheduler.pass(band, step, step + leg + course_.lead);
            run_tile(step);
        }
        course_.scheduler.pass(band, INT32_MAX, 0);
        for (int lane = 0; lane < rows; ++lane) emit(top + lane, chooser_.output.row(lane));
    }

private:
    bool pulls() const { return pass_.last.data != nullptr; }

    void fetch(int y, int lane) {
        for (int c = 0; c < channels; ++c)
            std::copy_n(pass_.input[c].row(y), pass_.width(), inputs_[c].row(lane));
        if (pass_.nudges) pass_.nudges(y, nudges_.row(lane));
        if (pulls()) std::copy_n(pass_.last.row(y), pass_.width(), chooser_.last.row(lane));
    }

    /// A chooser may hold its indices in fewer bits than the pass does.
    template <class Held>
    void emit(int y, const Held* row) {
        if constexpr (std::is_same_v<Held, typename Quantizer::Index>) {
            pass_.emit(y, {row, static_cast<std::size_t>(pass_.width())});
        } else {
            widened_.resize(pass_.width());
            std::copy_n(row, widened_.size(), widened_.data());
            pass_.emit(y, widened_);
        }
    }

    /// `at` counts from the tile's first step.
    Signal* errors(int at, int channel) {
        return errors_[(course_.history + at) * channels + channel].all + max_reach;
    }

    /// Calls copy(in the handover, in the errors) for every four lanes that cross between bands.
    template <class Copy>
    HWY_INLINE void hand_over(int step, int first, int lane, Copy copy) {
        const int depth = course_.depth;
        for (int i = 0; i < depth; i += 4) {
            Signal* shared = course_.handover.data() + (step + first) * channels * depth + i;
            Signal* own = errors(first, 0) + lane - depth + i;
            HWY_UNROLL(4)
            for (int count = (tile_steps - first) * channels; count > 0; --count) {
                copy(shared, own);
                shared += depth;
                own += max_reach + band_rows;
            }
        }
    }

    void run_tile(int step) {
        hand_over(step + course_.lead, step == 0 ? -course_.history : 0, 0,
                  [](const Signal* shared, Signal* own) { std::memcpy(own, shared, 4 * sizeof(Signal)); });
        for (int c = 0; c < channels; ++c) read_signals(step, c);
        if (pass_.nudges) read_tile(nudges_, step, tile_);
        chooser_.begin(step, pulls());
        const std::size_t taps = course_.sources.size();
        if (taps != 4) {
            run_steps<0, true>(step);
        } else if constexpr (Chooser::limits) {
            run_steps<4, true>(step);
        } else {
            pass_.moves_threshold() ? run_steps<4, true>(step) : run_steps<4, false>(step);
        }
        chooser_.end(step);
        hand_over(step, 0, band_rows,
                  [](Signal* shared, const Signal* own) { std::memcpy(shared, own, 4 * sizeof(Signal)); });
        std::shift_left(errors_.begin(), errors_.end(), tile_steps * channels);
        prefetch();
    }

    /// Asks for a little more of the next band, so that memory works while this one is computed.
    HWY_INLINE void prefetch() {
        auto [y, x] = ahead_;
        const int width = pass_.width();
        for (int line = 0; line < tile_steps && y < pass_.height(); ++line) {
            for (int c = 0; c < channels; ++c) hwy::Prefetch(pass_.input[c].row(y) + x);
            if (pulls()) hwy::Prefetch(pass_.last.row(y) + x);
            x += 64;
            if (x >= width) std::tie(y, x) = std::pair(y + 1, 0);
        }
        ahead_ = {y, x};
    }

    HWY_INLINE void read_signals(int step, int channel) {
        read_tile(inputs_[channel], step, tile_);
        const auto* const codes = reinterpret_cast<const std::uint8_t*>(&tile_);
        Signal* const to = signals_[channel];
        if (pass_.tone.gain == 0) {
            const Signal* const table = pass_.tone.table.data();
            HWY_UNROLL(8)
            for (int i = 0; i < tile_steps * band_rows; ++i) to[i] = table[codes[i]];
            return;
        }
        const Ramp ramp(pass_.tone);
        HWY_UNROLL(4)
        for (int i = 0; i < tile_steps * band_rows; i += lanes) hn::Store(ramp(codes + i), d, to + i);
    }

    /// `Taps` is 0 for any number.
    template <int Taps, bool Moved>
    HWY_NOINLINE void run_steps(int first) {
        const Quantizer& quantiser = pass_.quantiser;
        const WavefrontState::Source* const sources = course_.sources.data();
        const int taps = Taps > 0 ? Taps : static_cast<int>(course_.sources.size());
        const int width = pass_.width();
        const bool at_edge = first < course_.lead || first + tile_steps > width;
        const bool pulled = Moved && pulls();
        const bool nudged = Moved && pass_.nudges;
        const V nudge_gain = splat(pass_.nudge_gain);
        Signal* own = errors(0, 0);
        for (int at = 0; at < tile_steps; ++at, own += channels * (max_reach + band_rows)) {
            Step value;
            Step wanted;
            for (int c = 0; c < channels; ++c) {
                for (int v = 0; v < vectors; ++v)
                    value[c][v] = hn::Load(d, &signals_[c][at * band_rows + v * lanes]);
                for (int tap = 0; tap < taps; ++tap) {
                    const Signal* from = own + c * (max_reach + band_rows) + sources[tap].offset;
                    const V weight = hn::Load(d, sources[tap].weights);
                    for (int v = 0; v < vectors; ++v)
                        value[c][v] = hn::SaturatedAdd(
                            value[c][v], hn::MulFixedPoint15(hn::LoadU(d, from + v * lanes), weight));
                }
                for (int v = 0; v < vectors; ++v) {
                    if (Chooser::limits)
                        value[c][v] =
                            hn::Clamp(value[c][v], splat(quantiser.least()[c]), splat(quantiser.most()[c]));
                    wanted[c][v] = value[c][v];
                }
            }
            if (pulled) chooser_.pull(quantiser, first + at, wanted);
            for (int v = 0; nudged && v < vectors; ++v) {
                const V nudge = nudge_of(&tile_.steps[at][v * lanes], nudge_gain);
                for (int c = 0; c < channels; ++c) wanted[c][v] = hn::SaturatedAdd(wanted[c][v], nudge);
            }
            chooser_.choose(quantiser, first + at, wanted, value);
            // Lanes that are to the left or right of the grid must leave no error.
            for (int v = 0; at_edge && v < vectors; ++v) {
                const V x = splat(first + at) - hn::Load(d, lags_ + v * lanes);
                const auto inside = hn::And(x > splat(-1), x < splat(width));
                for (int c = 0; c < channels; ++c) value[c][v] = hn::IfThenElseZero(inside, value[c][v]);
            }
            for (int c = 0; c < channels; ++c) {
                for (int v = 0; v < vectors; ++v)
                    hn::Store(value[c][v], d, own + c * (max_reach + band_rows) + v * lanes);
            }
        }
    }

    Tile tile_{};
    alignas(64) Signal signals_[channels][tile_steps * band_rows]{};
    alignas(64) Signal lags_[band_rows]{};
    Chooser chooser_;
    const Pass<Quantizer>& pass_;
    WavefrontState& course_;
    std::vector<Band<std::uint8_t>> inputs_;
    Band<std::uint8_t> nudges_;
    /// For the steps that the taps reach back to, and then for those of the tile.
    std::vector<StepErrors> errors_;
    std::vector<typename Quantizer::Index> widened_;
    /// The row and column to prefetch next.
    std::pair<int, int> ahead_;
};

template <class Chooser, class Quantizer>
void run(const Pass<Quantizer>& pass, std::span<const FixedTap> taps, const Workers& workers) {
    WavefrontState state(taps, pass.width(), pass.height(), Quantizer::channels);
    const auto work = [&] {
        const auto wavefront = std::make_unique<Wavefront<Chooser>>(pass, state);
        for (int band = state.scheduler.take(); band >= 0; band = state.scheduler.take())
            wavefront->run_band(band);
    };
    workers.count > 1 && workers.run ? workers.run(work) : work();
}

}  // namespace

void run_levels(const Pass<LevelQuantizer>& pass, std::span<const FixedTap> taps, const Workers& workers) {
    pass.quantiser.is_binary() ? run<BinaryChooser>(pass, taps, workers)
                               : run<QuantizerChooser>(pass, taps, workers);
}

void run_colors(const Pass<PaletteMap>& pass, std::span<const FixedTap> taps, const Workers& workers) {
    pass.quantiser.is_small() ? run<SmallPaletteChooser>(pass, taps, workers)
                              : run<PaletteChooser>(pass, taps, workers);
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

void diffuse_raster(const Pass<LevelQuantizer>& pass, std::span<const FixedTap> taps,
                    const Workers& workers) {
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
