#include "stabilizer.hpp"

namespace gobo::halftone {

constexpr const char* tiles_need_two_levels =
    "tiles are made of two levels; leave out the palette, or use one of two colours with color=mono";

Tone tone_for(const Options& options) {
    check_range("black", options.black, 0, 254);
    check_range("white", options.white, options.black + 1, 255);
    return Tone::between(options.black, options.white, options.linear);
}

template <class T>
void check_same_size(Grid<T> grid, Shades other) {
    if (grid.width != other.width || grid.height != other.height) refuse("the grids differ in size");
}

template <class T>
RowSink<T> into(Grid<T> output, Shades input) {
    check_grid(output);
    check_same_size(output, input);
    return [output](int y, std::span<const T> row) { std::copy_n(row.data(), row.size(), output.row(y)); };
}

/// One ditherer's tables, and its memory of the last frame.
template <class Quantizer>
class Sequence {
public:
    using Index = typename Quantizer::Index;

    template <class... Args>
    explicit Sequence(const Options& options, const Args&... args)
        : method_(options),
          tone_(tone_for(options)),
          quantizer_(args..., options.linear),
          stabilizer_(options.black, options.white) {}

    void adjust(double strength, double noise) {
        const double change =
            std::abs(strength - method_.options().strength) + std::abs(noise - method_.options().noise);
        method_.adjust(strength, noise);
        stabilizer_.release(change / full_release);
    }

    void next(const std::array<Shades, Quantizer::channels>& input, const RowSink<Index>& sink,
              const Workers& workers) {
        for (const Shades& channel : input) {
            check_grid(channel);
            check_same_size(channel, input[0]);
        }
        const Options& options = method_.options();
        Pass<Quantizer> pass{.quantiser = quantizer_, .tone = tone_, .input = input, .emit = std::cref(sink)};
        if (options.noise > 0) {
            pass.nudges = [&](int y, std::uint8_t* row) { fill_noise(options.seed, y, pass.width(), row); };
            pass.nudge_gain = static_cast<int>(options.noise * std::max(quantizer_.step() / 2 - 1, 0));
        }
        options.stable ? stabilizer_.run(method_, pass, workers) : method_.run(pass, workers);
    }

private:
    /// The change in strength or noise over which every pixel is chosen anew.
    static constexpr double full_release = 0.05;

    Method method_;
    Tone tone_;
    Quantizer quantizer_;
    Stabilizer<Quantizer> stabilizer_;
};

std::vector<std::uint8_t> even_shades(int levels) {
    check_range("levels", levels, 2, 256);
    std::vector<std::uint8_t> shades(levels);
    for (int i = 0; i < levels; ++i)
        shades[i] = static_cast<std::uint8_t>((510 * i + levels - 1) / (2 * (levels - 1)));
    return shades;
}

struct Ditherer::State {
    State(const Options& options, std::span<const std::uint8_t> given)
        : shades(given.begin(), given.end()), sequence(options, given) {}

    std::vector<std::uint8_t> shades;
    Sequence<LevelQuantizer> sequence;
};

Ditherer::Ditherer(const Options& options, int levels) : Ditherer(options, even_shades(levels)) {}

Ditherer::Ditherer(const Options& options, std::span<const std::uint8_t> shades) {
    check_range("the number of shades", static_cast<double>(shades.size()), 1, 256);
    if (!options.tiles.empty() && shades.size() != 2)
        refuse("tiles are made of two levels, not ", shades.size());
    state_ = std::make_unique<State>(options, shades);
}

Ditherer::~Ditherer() = default;
Ditherer::Ditherer(Ditherer&&) noexcept = default;
Ditherer& Ditherer::operator=(Ditherer&&) noexcept = default;

std::span<const std::uint8_t> Ditherer::shades() const {
    return state_->shades;
}

void Ditherer::adjust(double strength, double noise) {
    state_->sequence.adjust(strength, noise);
}

void Ditherer::operator()(Shades input, Grid<std::uint8_t> levels, const Workers& workers) {
    (*this)(input, into(levels, input), workers);
}

void Ditherer::operator()(Shades input, const RowSink<std::uint8_t>& levels, const Workers& workers) {
    state_->sequence.next({input}, levels, workers);
}

struct PaletteDitherer::State : Sequence<PaletteMap> {
    using Sequence::Sequence;
};

PaletteDitherer::PaletteDitherer(const Options& options, const Palette& palette, Space space) {
    check_range("the number of colours", static_cast<double>(palette.size()), 1, max_colors);
    if (!options.tiles.empty()) refuse(tiles_need_two_levels);
    state_ = std::make_unique<State>(options, palette, space);
}

PaletteDitherer::~PaletteDitherer() = default;
PaletteDitherer::PaletteDitherer(PaletteDitherer&&) noexcept = default;
PaletteDitherer& PaletteDitherer::operator=(PaletteDitherer&&) noexcept = default;

void PaletteDitherer::adjust(double strength, double noise) {
    state_->adjust(strength, noise);
}

void PaletteDitherer::operator()(const std::array<Shades, 3>& input, Grid<std::uint16_t> indices,
                                 const Workers& workers) {
    (*this)(input, into(indices, input[0]), workers);
}

void PaletteDitherer::operator()(const std::array<Shades, 3>& input, const RowSink<std::uint16_t>& indices,
                                 const Workers& workers) {
    state_->next(input, indices, workers);
}

}  // namespace gobo::halftone
