#include "dither.hpp"

#include <algorithm>

#include "dither_settings.hpp"
#include "dots.hpp"
#include "fail.hpp"
#include "palette_source.hpp"
#include "shot_palette.hpp"

namespace gobo {
namespace {

using halftone::Grid;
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

/// The ditherers for one set of options: one for luma, three for levels of colour, or one for a palette.
struct Ditherers {
    Ditherers(const DitherSettings& settings, const halftone::Options& given, Palette colors, bool chosen)
        : options(given), palette(std::move(colors)) {
        if (palette.empty()) {
            while (levels.size() < (settings.in_color() ? 3 : 1))
                levels.emplace_back(options, settings.levels);
            if (!settings.in_color()) palette = greys_of(levels[0].shades());
        } else if (settings.in_color()) {
            nearest.emplace(options, palette, settings.space);
        } else {
            levels.emplace_back(options, shades_of(palette, chosen));
        }
    }

    halftone::Options options;
    Palette palette;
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
        Ditherers next(settings, settings.options(),
                       source.automatic > 0 ? Palette(source.automatic) : source.colors, true);
        ditherers_ = std::move(next);
        settings_ = std::move(settings);
        source_ = std::move(source);
        if (!same_palette) shot_.reset();
        if (source_.automatic > 0 && !shot_) shot_.emplace(source_.automatic);
        fitted_ = !shot_;
    }

    bool takes(Layout layout) const override {
        return layout == Layout::rgb || (!settings_.in_color() && !source_.is_set());
    }

    Frame render(const Frame& input, const Moment& moment, Needs needs) override {
        fit(input, moment);
        if (ditherers_->nearest) return by_palette(input, needs);
        return settings_.in_color() ? by_channel(input, needs) : by_luma(input, needs);
    }

private:
    /// Some of the options come with the frames.
    void fit(const Frame& input, const Moment& moment) {
        halftone::Options options = ditherers_->options;
        options.seed = moment.seed;
        options.black = input.format.levels().black;
        options.white = input.format.levels().white;
        if (shot_ && shot_->follow(input)) fitted_ = false;
        if (fitted_ && options == ditherers_->options) return;
        Palette palette = shot_ ? shot_->colors() : source_.colors;
        if (shot_ && !options.tiles.empty()) palette.resize(2, palette.back());
        ditherers_ = Ditherers(settings_, options, std::move(palette), !shot_);
        fitted_ = true;
    }

    /// A second thread pays only where one would take a few milliseconds.
    halftone::Workers workers(Size dots, int cost) const {
        const int count = std::clamp(dots.width * dots.height / (4'000'000 / cost), 1, threads_.size());
        return {count, [this, count](const std::function<void()>& work) {
                    threads_.for_bands(count, 1, [&](int, int, int) { work(); });
                }};
    }

    Frame by_luma(const Frame& input, Needs needs) {
        const int scale = settings_.scale;
        const Size size = dots_in(input.format.size, scale);
        halftone::Ditherer& dither = ditherers_->levels[0];
        Frame output = input.format.is_rgb() ? Frame() : painter_.blank_grey(input);
        const Plane luma = output.planes[0];
        const auto levels = luma.data != nullptr && scale == 1
                                ? Grid<std::uint8_t>{luma.data, size.width, size.height, luma.stride}
                                : levels_[0].resized(size);
        dither(reader_.luma(input, scale), levels, workers(size, dither.shades().size() == 2 ? 1 : 3));
        auto indexed = needs.indices ? index<std::uint8_t>(input, levels, ditherers_->palette) : nullptr;
        if (input.format.is_rgb()) {
            output = painter_.paint<std::uint8_t>(input, levels, scale, ditherers_->palette);
        } else {
            DotPainter::paint_grey(output, levels, scale, dither.shades());
        }
        output.indexed = std::move(indexed);
        return output;
    }

    Frame by_channel(const Frame& input, Needs needs) {
        const Size size = dots_in(input.format.size, settings_.scale);
        const auto channels = reader_.colors(input, settings_.scale);
        const std::array levels{levels_[0].resized(size), levels_[1].resized(size), levels_[2].resized(size)};
        for (int c = 0; c < 3; ++c) ditherers_->levels[c](channels[c], levels[c], workers(size, 3));
        const auto shades = ditherers_->levels[0].shades();
        Frame output = painter_.paint(input, {levels[0], levels[1], levels[2]}, settings_.scale, shades);
        if (!needs.indices) return output;

        const int count = settings_.levels;
        if (count * count * count > Indexed::most) {
            output.indexed = std::make_shared<Indexed>(Indexed{.count = count * count * count});
            return output;
        }
        Palette cube(count * count * count);
        for (int i = 0; i < std::ssize(cube); ++i)
            cube[i] = {shades[i / count / count], shades[i / count % count], shades[i % count]};
        for (int y = 0; y < size.height; ++y) {
            const std::array rows{levels[0].row(y), levels[1].row(y), levels[2].row(y)};
            for (int x = 0; x < size.width; ++x)
                rows[0][x] = (rows[0][x] * count + rows[1][x]) * count + rows[2][x];
        }
        output.indexed = index<std::uint8_t>(input, levels[0], cube);
        return output;
    }

    Frame by_palette(const Frame& input, Needs needs) {
        const Size size = dots_in(input.format.size, settings_.scale);
        const auto indices = indices_.resized(size);
        (*ditherers_->nearest)(reader_.colors(input, settings_.scale), indices, workers(size, 8));
        Frame output = painter_.paint<std::uint16_t>(input, indices, settings_.scale, ditherers_->palette);
        if (needs.indices) output.indexed = index<std::uint16_t>(input, indices, ditherers_->palette);
        return output;
    }

    template <class Index>
    std::shared_ptr<const Indexed> index(const Frame& input, Grid<const Index> dots, const Palette& palette) {
        const std::shared_ptr<Indexed> indexed = indexed_.lend();
        indexed->count = static_cast<int>(palette.size());
        indexed->palette.clear();
        if (!indexed->fits()) return indexed;
        for (const halftone::Color color : palette) indexed->palette.push_back({color.r, color.g, color.b});
        const auto [width, height] = input.format.size;
        indexed->indices.resize(width * height);
        spread_indices(dots, settings_.scale, {indexed->indices.data(), width, height});
        return indexed;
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
    DotPainter painter_;
    std::array<Dots<std::uint8_t>, 3> levels_;
    Dots<std::uint16_t> indices_;
    Pool<Indexed> indexed_;
};

}  // namespace

const EffectType& dither_effect() {
    static const EffectType type{
        .name = "dither",
        .description = "Few shades or a palette, by error diffusion or a pattern, that holds still on video",
        .params = DitherSettings::table().specs(),
        .make_cpu = [](const Services& services) { return std::make_unique<Dither>(services); }};
    return type;
}

}  // namespace gobo
