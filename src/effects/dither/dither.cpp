#include <algorithm>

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

/// The ditherers for one set of options: one for luma, three for levels of colour, or one for a palette.
struct Ditherers {
    Ditherers(const DitherSettings& settings, const halftone::Options& given, Palette colors, bool chosen)
        : options(given), palette(std::move(colors)) {
        if (palette.empty()) {
            while (levels.size() < (settings.in_color() ? 3 : 1))
                levels.emplace_back(options, settings.levels);
            palette = (settings.in_color() ? cube_of : greys_of)(levels[0].shades());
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

    /// Held dots of error diffusion lie wherever the frames before have left them. A pattern's do not.
    Memory memory() const override {
        using enum halftone::Kernel::Kind;
        const halftone::Options& options = ditherers_->options;
        const bool diffuses = options.kernel.kind == diffusion || options.kernel.kind == ostromoukhov;
        if (shot_ || (options.stable && diffuses)) return Memory::lasts;
        return options.stable ? Memory::fades : Memory::none;
    }

    Frame render(const Frame& input, const FrameContext& frame_context, Needs needs) override {
        fit(input, frame_context);
        const int levels = settings_.levels;
        const Palette& palette = ditherers_->palette;
        const std::shared_ptr<Indexed> indexed = needs.indices ? indexed_.lend() : nullptr;
        if (indexed)
            indexed->count = palette.empty() ? levels * levels * levels : static_cast<int>(palette.size());
        canvas_.begin(input, settings_.scale, palette, indexed);

        const Size size = dots_in(input.format.size, settings_.scale);
        const auto paint = [this](int y, auto row) { canvas_.paint(y, row); };
        if (ditherers_->nearest) {
            (*ditherers_->nearest)(reader_.colors(input, settings_.scale), paint, workers(size, 8));
        } else if (settings_.in_color()) {
            dither_channels(input, size);
        } else {
            halftone::Ditherer& dither = ditherers_->levels[0];
            dither(reader_.luma(input, settings_.scale), paint, workers(size, palette.size() == 2 ? 1 : 3));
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

    void dither_channels(const Frame& input, Size size) {
        const auto channels = reader_.colors(input, settings_.scale);
        const std::array levels{levels_[0].resized(size), levels_[1].resized(size)};
        std::vector<halftone::Ditherer>& dither = ditherers_->levels;
        for (int c = 0; c < 2; ++c) dither[c](channels[c], levels[c], workers(size, 3));
        const auto paint = [&](int y, std::span<const std::uint8_t> blue) {
            std::uint8_t* const red = levels[0].row(y);
            const std::uint8_t* const green = levels[1].row(y);
            if (ditherers_->palette.empty())
                return canvas_.paint(y, {red, green, blue.data()}, dither[0].shades());
            const int count = settings_.levels;
            for (std::size_t x = 0; x < blue.size(); ++x)
                red[x] = (red[x] * count + green[x]) * count + blue[x];
            canvas_.paint(y, std::span<const std::uint8_t>(red, blue.size()));
        };
        dither[2](channels[2], paint, workers(size, 3));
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
    std::array<Dots<std::uint8_t>, 2> levels_;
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
