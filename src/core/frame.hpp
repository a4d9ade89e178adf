#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "color.hpp"
#include "pool.hpp"
#include "ticks.hpp"

namespace gobo {

namespace gl {
class Context;
class Texture;
}  // namespace gl

struct AudioAnalysis;

struct Size {
    int width = 0;
    int height = 0;

    bool operator==(const Size&) const = default;
};

inline constexpr int max_side = 16'384;
inline constexpr std::int64_t max_pixels = 135'000'000;

/// Throws an Error that names the limit unless a frame may be this large. Within the limits, a frame's
/// pixel count and its size in bytes both fit an int.
void check_frame_size(std::int64_t width, std::int64_t height);

constexpr int ceil_div(int value, int divisor) {
    return (value + divisor - 1) / divisor;
}

constexpr int round_up(int value, int multiple) {
    return ceil_div(value, multiple) * multiple;
}

/// The YUV layouts are planes of Y, Cb, Cr and, if the format has it, alpha. `rgb` is one plane of
/// R, G, B, A bytes, in which A is 255 unless the format has alpha.
enum class Layout { yuv420, yuv422, yuv444, rgb };

struct FrameFormat {
    Size size;
    Layout layout = Layout::rgb;
    bool alpha = false;
    ColorTags tags;

    bool is_rgb() const { return layout == Layout::rgb; }
    int plane_count() const;
    /// How many pixels, across and down, share one sample of the plane.
    Size subsampling(int plane) const;
    /// Bytes in a row, and rows.
    Size plane_size(int plane) const;
    LumaLevels levels() const { return luma_levels(is_rgb() ? Range::full : tags.range); }
    /// The colour as this format stores it.
    Channels encode(Rgba color) const;

    bool operator==(const FrameFormat&) const = default;
};

/// What players take an untagged picture of this size to be.
constexpr Matrix assumed_matrix(Size size) {
    return size.height >= 720 || size.width >= 1280 ? Matrix::bt709 : Matrix::bt601;
}

/// For people: "1920x1080 yuv420 bt709 limited", "640x480 rgba".
std::string describe(const FrameFormat& format);

struct Plane {
    std::uint8_t* data = nullptr;
    std::ptrdiff_t stride = 0;

    std::uint8_t* row(int y) const { return data + y * stride; }
};

struct Cell {
    char32_t glyph = U' ';
    /// Its alpha includes the picture's own alpha in that cell.
    Rgba ink;
    /// Behind the glyph.
    Rgba ground;
    /// The ground's in the picture, where text has the plain background's in its place.
    std::uint8_t ground_alpha = 255;

    bool operator==(const Cell&) const = default;
};

/// The characters that a frame was drawn from, row by row.
struct CellGrid {
    int columns = 0;
    int rows = 0;
    /// Pixels in one cell.
    Size cell;
    Rgba background;
    /// Every glyph that a grid of this effect can hold, so that a layout need not change between frames.
    std::u32string repertoire;
    std::vector<Cell> cells;
    /// Whether each glyph only parts its cell between two colours, of which either may be the lighter.
    bool is_mosaic = false;
    /// A mosaic's cell is a grid of regions. For each glyph of the repertoire, a bit for each that is ink,
    /// row by row.
    Size regions;
    std::vector<std::uint64_t> inked_regions;

    const Cell& at(int column, int row) const { return cells[row * columns + column]; }
};

/// The palette that a frame was drawn from.
struct Indexed {
    /// What GIF and PNG allow.
    static constexpr int most = 256;

    bool fits() const { return count <= most; }

    int count = 0;
    /// Only if it fits: the colours, and an index for each pixel, row by row. Alpha is in the frame.
    std::vector<Rgba> palette;
    std::vector<std::uint8_t> indices;
};

/// One picture. Copies share the pixels, which nobody changes once the frame has been passed on.
/// The pixels are in `planes` or in `texture`, or yet to be fetched; a frame made only for text outputs has
/// none.
struct Frame {
    /// Gives the pixels in memory or, if it can, in a texture of the context.
    using Fetch = std::function<Frame(gl::Context*)>;

    /// This frame with its pixels. A context may be given only by its own thread.
    Frame fetched(gl::Context* context = nullptr) const;

    FrameFormat format;
    std::array<Plane, 4> planes{};
    /// Keeps `planes` alive.
    std::shared_ptr<const void> storage;
    std::shared_ptr<gl::Texture> texture;
    /// From a source whose pictures are on the GPU already, outside OpenGL.
    std::shared_ptr<const Fetch> fetch;
    std::shared_ptr<const CellGrid> cells;
    std::shared_ptr<const Indexed> indexed;
    Ticks pts{};
    Ticks duration{};
    /// From a source that was asked to listen, and has sound.
    std::shared_ptr<const AudioAnalysis> audio;
};

/// Tells whether a frame has the pixels of an earlier one, without keeping those.
class FrameIdentity {
public:
    FrameIdentity() = default;
    explicit FrameIdentity(const Frame& frame) : storage_(frame.storage), pixels_(frame.planes[0].data) {}

    bool is(const Frame& frame) const {
        return frame.storage && pixels_ == frame.planes[0].data && !storage_.owner_before(frame.storage) &&
               !frame.storage.owner_before(storage_);
    }

private:
    std::weak_ptr<const void> storage_;
    const std::uint8_t* pixels_ = nullptr;
};

/// Makes frames in memory, and reuses the buffers of those that have been dropped.
class FramePool {
public:
    /// Every row is aligned to this many bytes and followed by at least as many spare ones, so a writer
    /// may store whole vectors. Frames from anywhere else promise neither.
    static constexpr int padding = 64;

    /// The pixels are undefined.
    Frame make(const FrameFormat& format);

private:
    struct alignas(padding) Block {
        std::array<std::uint8_t, padding> bytes;
    };

    Pool<std::vector<Block>> buffers_;
    std::size_t blocks_ = 0;
};

/// The alpha of row `y`, which must be there, and the bytes from one pixel's to the next.
std::pair<const std::uint8_t*, int> alpha_row(const Frame& frame, int y);

/// Copies one plane between two frames in which it has the same size.
void copy_plane(const Frame& from, const Frame& to, int plane);

void fill_plane(const Frame& frame, int plane, std::uint8_t value);

}  // namespace gobo
