#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "gobo/error.hpp"

/// Dithering and scattering on plain grids. Every refusal is a gobo::Error.
namespace gobo::halftone {

inline constexpr int max_side = 16'384;
inline constexpr std::int64_t max_cells = 135'000'000;
inline constexpr int max_colors = 4'096;
inline constexpr int max_points = 10'000'000;

/// A view of cells that someone else owns, row by row from the top left.
template <class T>
struct Grid {
    T* data = nullptr;
    int width = 0;
    int height = 0;
    std::ptrdiff_t stride = width;  ///< Cells from one row to the next.

    T* row(int y) const { return data + y * stride; }

    operator Grid<const T>() const
        requires(!std::is_const_v<T>)
    {
        return {data, width, height, stride};
    }
};

using Shades = Grid<const std::uint8_t>;

// Kernels

/// The share of a cell's error that goes to the cell `dx` to its right and `dy` below it.
struct Tap {
    int dx = 0;         ///< -32 to 32; above 0 if dy is 0.
    int dy = 0;         ///< 0 to 32.
    double weight = 0;  ///< -8 to 8.

    bool operator==(const Tap&) const = default;
};

struct Kernel {
    enum class Kind { diffusion, ostromoukhov, bayer, blue_noise, threshold };

    Kind kind = Kind::diffusion;
    std::vector<Tap> taps;  ///< For diffusion.
    int size = 8;           ///< For bayer: 2, 4, 8 or 16.

    /// One of names(), in any letter case, or weights such as "X 7 / 3 5 1 : 16".
    static Kernel parse(std::string_view text);
    static std::vector<std::string_view> names();

    bool operator==(const Kernel&) const = default;
};

/// The 2x2 tiles that sub-block diffusion may use. A tile's four bits, from the highest, are its top left,
/// top right, bottom left and bottom right. The text is one of tile_set_names(), or "0000 1100 1111".
std::vector<std::uint8_t> parse_tiles(std::string_view text);
std::vector<std::string_view> tile_set_names();

// Palettes

/// sRGB.
struct Color {
    std::uint8_t r = 0;
    std::uint8_t g = 0;
    std::uint8_t b = 0;

    bool operator==(const Color&) const = default;
};

using Palette = std::vector<Color>;

/// Letter case, spaces and hyphens do not matter.
std::optional<Palette> named_palette(std::string_view name);
std::vector<std::string_view> palette_names();

/// Hex colours, such as "#000, ff8800, #ffffff".
Palette parse_colors(std::string_view list);

/// Reads GIMP, JASC, RIFF, ACT, ACO, ASE, raw, PLAYPAL, Paint.NET and hex palettes. Only the extension of
/// `file_name` is used, for the forms that their contents do not tell apart.
Palette parse_palette(std::span<const std::uint8_t> bytes, std::string_view file_name);

/// At most `count` colours that suit these pixels, darkest first.
Palette choose_palette(std::span<const Color> pixels, int count);

/// Where the nearest colour is sought.
enum class Space { rgb, yuv, hsv, oklab };

// Dithering

struct Options {
    Kernel kernel = Kernel::parse("floyd-steinberg");
    bool serpentine = false;  ///< Odd rows run right to left. Slower, since rows cannot overlap in time.
    double strength = 1;      ///< 0 to 1: the share of the error passed on, or of an ordered pattern.
    double noise = 0;         ///< 0 to 1: at 1, the threshold wanders over a whole step.
    std::uint64_t seed = 0;   ///< With a cell's position, all that the noise depends on.
    bool linear = false;      ///< Mix in linear light, so that 808080 is 21.6% white and not 50.2%.
    bool stable = false;      ///< Take the grids as frames of a video, and keep what is still as it was.
    int black = 0;            ///< The input's codes for black and white: 16 and 235 for most video.
    int white = 255;
    std::vector<std::uint8_t> tiles;  ///< From parse_tiles(), for sub-block diffusion. Needs two levels.

    bool operator==(const Options&) const = default;
};

/// Threads, for a caller that has them. The result does not depend on them.
struct Workers {
    int count = 1;
    /// Calls `work` up to `count` times, at least once, from any threads, and returns when all are done.
    std::function<void(const std::function<void()>& work)> run;
};

/// Is given each row of a result while it is still in the cache. With workers, it is called from their
/// threads, in any order.
template <class T>
using RowSink = std::function<void(int y, std::span<const T> row)>;

/// Shades in, levels out. It keeps its tables and buffers between calls, and is for one thread at a time.
class Ditherer {
public:
    /// From 2 to 256 levels, evenly spaced from black to white.
    explicit Ditherer(const Options& options = {}, int levels = 2);
    /// Levels that stand for these shades, in any order.
    Ditherer(const Options& options, std::span<const std::uint8_t> shades);
    ~Ditherer();
    Ditherer(Ditherer&&) noexcept;
    Ditherer& operator=(Ditherer&&) noexcept;

    /// The shade, from 0 to 255, of each level.
    std::span<const std::uint8_t> shades() const;

    /// Changes these two options between frames. It allocates nothing. With `stable`, cells are chosen anew
    /// in proportion to the change, and all for one of 0.05.
    void adjust(double strength, double noise);

    /// The grids have one size, and may be the same one.
    void operator()(Shades input, Grid<std::uint8_t> levels, const Workers& workers = {});
    void operator()(Shades input, const RowSink<std::uint8_t>& levels, const Workers& workers = {});

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Red, green and blue in, palette indices out. Otherwise as Ditherer.
class PaletteDitherer {
public:
    PaletteDitherer(const Options& options, const Palette& palette, Space space = Space::rgb);
    ~PaletteDitherer();
    PaletteDitherer(PaletteDitherer&&) noexcept;
    PaletteDitherer& operator=(PaletteDitherer&&) noexcept;

    void adjust(double strength, double noise);

    void operator()(const std::array<Shades, 3>& input, Grid<std::uint16_t> indices,
                    const Workers& workers = {});
    void operator()(const std::array<Shades, 3>& input, const RowSink<std::uint16_t>& indices,
                    const Workers& workers = {});

private:
    struct State;
    std::unique_ptr<State> state_;
};

// Scattering

/// In the map's pixels from its top left, so that the first pixel's middle is (0.5, 0.5).
struct Point {
    float x = 0;
    float y = 0;

    bool operator==(const Point&) const = default;
};

struct ScatterOptions {
    std::optional<int> count;  ///< Without it, each white pixel of the dithered map is a point.
    Kernel kernel = Kernel::parse("floyd-steinberg");
    double noise = 0.2;       ///< 0 to 1: breaks up the kernel's regular patterns.
    double jitter = 0.5;      ///< 0 to 1: the share of its cell over which a point may lie.
    double min_distance = 0;  ///< In pixels. Without a count, points are left out to keep it.
    std::uint64_t seed = 0;
};

/// Points whose density follows the map, none of them on black.
std::vector<Point> scatter(Shades map, const ScatterOptions& options = {});

/// The middle of each piece of a puzzle, row by row, on a table twice its width and height whose centre
/// is clear. A piece is one unit square. It uses the kernel, noise and seed of `options`.
std::vector<Point> jigsaw(int columns, int rows, const ScatterOptions& options = {});

}  // namespace gobo::halftone
