#include <algorithm>
#include <numeric>

#include "dither_settings.hpp"
#include "dots.hpp"
#include "effect.hpp"
#include "fail.hpp"
#include "palette_source.hpp"
#include "shot_palette.hpp"

namespace gobo {
namespace {

using halftone::Palette;

/// The shade that each colour stands for with color=mono. A palette that someone chose is stretched from
/// black to white, so that a dim one such as the Game Boy's shows the whole picture.
std::vector<std::uint8_t> shades_of(const Palette& palette, bool stretched) {
    if (palette.size() > Indexed::most)
        fail<UsageError>("color=mono tells at most {} colours apart, and this palette has {}", Indexed::most,
                         palette.size());
    std::vector<std::uint8_t> shades;
    for (const halftone::Color color : palette) shades.push_back(luma_of(color.r, color.g, color.b));
    const auto [darkest, lightest] = std::ranges::minmax(shades);
    if (const int span = lightest - darkest; stretched && span > 0) {
        for (std::uint8_t& shade : shades) shade = ((shade - darkest) * 255 + span / 2) / span;
    }
    return shades;
}

Palette greys_of(std::span<const std::uint8_t> shades) {
    Palette greys;
    for (const std::uint8_t shade : shades) greys.push_back({shade, shade, shade});
    return greys;
}

/// Every mix of the shades, with blue changing fastest; or nothing, if a file could not index them.
Palette cube_of(std::span<const std::uint8_t> shades) {
    const std::size_t count = shades.size();
    Palette cube(count * count * count <= Indexed::most ? count * count * count : 0);
    for (std::size_t i = 0; i < cube.size(); ++i)
        cube[i] = {shades[i / count / count], shades[i / count % count], shades[i % count]};
    return cube;
}

template <class T>
halftone::Grid<T> part_of(halftone::Grid<T> grid, int left, int top, Size most) {
    return {grid.row(top) + left, std::min(most.width, grid.width - left),
            std::min(most.height, grid.height - top), grid.stride};
}

std::array<halftone::Shades, 3> part_of(std::array<halftone::Shades, 3> grids, int left, int top, Size most) {
    for (halftone::Shades& grid : grids) grid = part_of(grid, left, top, most);
    return grids;
}

/// The ditherers for one set of options: one for luma, three for levels of colour, or one for a palette.
struct Ditherers {
    Ditherers(const DitherSettings& settings, const halftone::Options& given, const PaletteSource& source)
        : options(given), cell(settings.cell_dots()), inks{.palette = source.colors, .paper = source.paper} {
        const bool has_palette = !inks.palette.empty();
        while (!has_palette && levels.size() < (settings.in_color() ? 3 : 1))
            levels.emplace_back(options, settings.levels);
        if (!has_palette) inks.palette = (settings.in_color() ? cube_of : greys_of)(levels[0].shades());
        inks.entries.resize(inks.palette.size());
        std::iota(inks.entries.begin(), inks.entries.end(), 0);
        if (!has_palette) return;
        if (settings.in_color()) {
            nearest.emplace(options, inks.palette, settings.space);
            return;
        }
        // From dark to light, so that the order in which they were given does not matter.
        const std::vector<std::uint8_t> shades = shades_of(inks.palette, source.automatic == 0);
        std::ranges::sort(inks.entries, {}, [&](int entry) {
            const auto [r, g, b] = inks.palette[entry];
            return std::array<int, 5>{shades[entry], r, g, b, entry};
        });
        std::vector<std::uint8_t> sorted = shades;
        std::ranges::sort(sorted);
        levels.emplace_back(options, sorted);
    }

    halftone::Options options;
    std::optional<Size> cell;
    Inks inks;
    std::vector<halftone::Ditherer> levels;
    std::optional<halftone::PaletteDitherer> nearest;
};

class Dither final : public Effect {
public:
    explicit Dither(const Services& services) : host_(services.host), threads_(services.threads) {}

    void configure(const Values& values) override {
        DitherSettings settings = DitherSettings::table().read(values);
        const bool same_palette = ditherers_ && settings.palette == settings_.palette;
        PaletteSource source = same_palette ? source_ : load_palette(settings.palette, host_);
        // Whatever would be refused of an automatic palette is refused now, of as many blacks.
        if (source.automatic > 0) source.colors = Palette(source.automatic);
        Ditherers next(settings, settings.options(), source);
        ditherers_ = std::move(next);
        settings_ = std::move(settings);
        source_ = std::move(source);
        if (!same_palette) shot_.reset();
        if (source_.automatic > 0 && !shot_) shot_.emplace(source_.automatic);
        fitted_ = !shot_;
    }

    void adjust(const Values& values) override {
        DitherSettings::table().read_continuous(values, settings_);
        const double strength = ditherers_->options.strength = settings_.strength;
        const double noise = ditherers_->options.noise = settings_.noise;
        for (halftone::Ditherer& channel : ditherers_->levels) channel.adjust(strength, noise);
        if (ditherers_->nearest) ditherers_->nearest->adjust(strength, noise);
    }

    bool takes(Layout layout) const override {
        return layout == Layout::rgb || (!settings_.in_color() && !source_.is_set());
    }

    FrameFormat output_format(const FrameFormat& input) const override {
        FrameFormat output = input;
        output.alpha |= source_.paper.has_value();
        return output;
    }

    std::optional<Size> tile_size() const override {
        const Size dots = ditherers_->cell.value_or(Size{1, 1});
        return Size{dots.width * settings_.scale, dots.height * settings_.scale};
    }

    /// Held dots of error diffusion lie wherever the frames before have left them. A pattern's do not.
    Memory memory() const override {
        using enum halftone::Kernel::Kind;
        const halftone::Options& options = ditherers_->options;
        const bool diffuses = options.kernel.kind == diffusion || options.kernel.kind == ostromoukhov;
        if (shot_ || (options.stable && diffuses)) return Memory::lasts;
        return options.stable ? Memory::fades : Memory::none;
    }

    Frame render(const Frame& given, const FrameContext& frame_context, Needs needs) override {
        const Frame input = ditherers_->cell && given.format.alpha ? black_where_clear(given) : given;
        fit(input, frame_context);
        const int levels = settings_.levels;
        const Palette& palette = ditherers_->inks.palette;
        const std::shared_ptr<Indexed> indexed = needs.indices ? indexed_.lend() : nullptr;
        if (indexed)
            indexed->count = palette.empty() ? levels * levels * levels : static_cast<int>(palette.size());
        canvas_.begin(input, settings_.scale, ditherers_->inks, indexed);

        const Size size = dots_in(input.format.size, settings_.scale);
        const auto paint = [this](int y, auto row) { canvas_.paint(y, row); };
        if (ditherers_->nearest) {
            run(*ditherers_->nearest, reader_.colors(input, settings_.scale), cell_indices_, paint,
                workers(size, 8));
        } else if (settings_.in_color()) {
            dither_channels(input, size);
        } else {
            run(ditherers_->levels[0], reader_.luma(input, settings_.scale), levels_[2], paint,
                workers(size, palette.size() == 2 ? 1 : 3));
        }
        return canvas_.finish();
    }

private:
    /// Some of the options come with the frames.
    void fit(const Frame& input, const FrameContext& frame_context) {
        halftone::Options options = ditherers_->options;
        options.seed = frame_context.seed;
        options.black = input.format.levels().black;
        options.white = input.format.levels().white;
        if (shot_ && shot_->follow(input)) fitted_ = false;
        if (fitted_ && options == ditherers_->options) return;
        if (shot_) source_.colors = shot_->colors();
        if (shot_ && !options.tiles.empty()) source_.colors.resize(2, source_.colors.back());
        ditherers_ = Ditherers(settings_, options, source_);
        fitted_ = true;
    }

    /// A second thread pays only where one would take a few milliseconds.
    halftone::Workers workers(Size dots, int cost) const {
        const int count = std::clamp(dots.width * dots.height / (4'000'000 / cost), 1, threads_.size());
        return {count, [this, count](const std::function<void()>& work) {
                    threads_.for_bands(count, 1, [&](int, int, int) { work(); });
                }};
    }

    /// Editors leave any colour under clear pixels, and its error would spread into the sprite.
    Frame black_where_clear(const Frame& sheet) {
        const Frame copy = sheets_.make(sheet.format);
        for (int plane = 0; plane < sheet.format.plane_count(); ++plane) copy_plane(sheet, copy, plane);
        const auto black = static_cast<std::uint8_t>(sheet.format.levels().black);
        const int step = sheet.format.is_rgb() ? 4 : 1;
        for (int y = 0; y < sheet.format.size.height; ++y) {
            const auto [alphas, alpha_step] = alpha_row(sheet, y);
            for (int x = 0; x < sheet.format.size.width; ++x) {
                if (alphas[x * alpha_step] == 0)
                    std::fill_n(copy.planes[0].row(y) + x * step, std::min(step, 3), black);
            }
        }
        return copy;
    }

    /// Dithers the whole, or each cell of a sprite sheet alone.
    template <class Ditherer, class Input, class Index>
    void fill(Ditherer& dither, const Input& input, halftone::Grid<Index> output,
              const halftone::Workers& threads) {
        if (!ditherers_->cell) return dither(input, output, threads);
        const Size cell = *ditherers_->cell;
        for (int top = 0; top < output.height; top += cell.height) {
            for (int left = 0; left < output.width; left += cell.width)
                dither(part_of(input, left, top, cell), part_of(output, left, top, cell));
        }
    }

    /// The same, row by row into `paint`. A sheet's rows go by way of `spare`.
    template <class Ditherer, class Input, class Index, class Paint>
    void run(Ditherer& dither, const Input& input, Dots<Index>& spare, Paint paint,
             const halftone::Workers& threads) {
        if (!ditherers_->cell) return dither(input, halftone::RowSink<Index>(paint), threads);
        const halftone::Grid<Index> output = spare.resized(canvas_.dots());
        fill(dither, input, output, threads);
        for (int y = 0; y < output.height; ++y) paint(y, std::span<const Index>(output.row(y), output.width));
    }

    void dither_channels(const Frame& input, Size size) {
        const auto channels = reader_.colors(input, settings_.scale);
        const std::array levels{levels_[0].resized(size), levels_[1].resized(size)};
        std::vector<halftone::Ditherer>& dither = ditherers_->levels;
        for (int c = 0; c < 2; ++c) fill(dither[c], channels[c], levels[c], workers(size, 3));
        const auto paint = [&](int y, std::span<const std::uint8_t> blue) {
            std::uint8_t* const red = levels[0].row(y);
            const std::uint8_t* const green = levels[1].row(y);
            if (ditherers_->inks.palette.empty())
                return canvas_.paint(y, {red, green, blue.data()}, dither[0].shades());
            const int count = settings_.levels;
            for (std::size_t x = 0; x < blue.size(); ++x)
                red[x] = (red[x] * count + green[x]) * count + blue[x];
            canvas_.paint(y, std::span<const std::uint8_t>(red, blue.size()));
        };
        run(dither[2], channels[2], levels_[2], paint, workers(size, 3));
    }

    Host& host_;
    ThreadPool& threads_;
    DitherSettings settings_{};
    PaletteSource source_;
    std::optional<ShotPalette> shot_;
    std::optional<Ditherers> ditherers_;
    /// Whether the ditherers have the right palette.
    bool fitted_ = false;

    DotReader reader_;
    DotCanvas canvas_;
    std::array<Dots<std::uint8_t>, 3> levels_;
    Dots<std::uint16_t> cell_indices_;
    FramePool sheets_;
    Pool<Indexed> indexed_;
};

}  // namespace

EffectType dither_effect() {
    return {
        .name = "dither",
        .description = "Few shades or a palette, by error diffusion or a pattern, that holds still on video",
        .group = "Retro",
        .params = DitherSettings::table().specs(),
        .make_cpu = [](const Services& services) { return std::make_unique<Dither>(services); },
        .prefiltering = EffectType::Prefiltering::light};
}

}  // namespace gobo
