#include "edge_refiner.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace gobo::vision {
namespace {

/// A block is 2x2 small pixels, and a window is 3x3 blocks.
constexpr std::uint8_t has_background = 1;
constexpr std::uint8_t has_person = 2;
constexpr std::uint8_t has_both = 3;

/// Differences of colour well under this many levels do not move the edge, so noise does not fray it.
constexpr float faintest = 6;
/// How much the fitted mask is steepened about one half.
constexpr float steepness = 3;

/// The model's doubts, under a quarter, are taken for none.
float sharpened(int probability) {
    return static_cast<float>(std::clamp(2 * probability - 127, 0, 255)) / 255;
}

template <class Visit>
void around(Size grid, int column, int row, Visit visit) {
    for (int y = row - 1; y <= row + 1; ++y) {
        for (int x = column - 1; x <= column + 1; ++x)
            visit(std::clamp(y, 0, grid.height - 1) * grid.width + std::clamp(x, 0, grid.width - 1));
    }
}

template <std::size_t Count>
std::array<float, Count> window_mean(const std::vector<std::array<float, Count>>& blocks, Size grid,
                                     int block) {
    std::array<float, Count> sums{};
    around(grid, block % grid.width, block / grid.width, [&](int other) {
        for (std::size_t i = 0; i < Count; ++i) sums[i] += blocks[other][i];
    });
    for (float& sum : sums) sum *= 1.0F / 9;
    return sums;
}

/// Least squares, by the inverse of the colours' covariance, with `ridge` added to its diagonal.
std::array<float, 4> solve(const std::array<float, 16>& means, float ridge) {
    const float r = means[0];
    const float g = means[1];
    const float b = means[2];
    const float mask = means[3];
    const float rm = means[4] - r * mask;
    const float gm = means[5] - g * mask;
    const float bm = means[6] - b * mask;
    const float rr = means[7] - r * r + ridge;
    const float rg = means[8] - r * g;
    const float rb = means[9] - r * b;
    const float gg = means[10] - g * g + ridge;
    const float gb = means[11] - g * b;
    const float bb = means[12] - b * b + ridge;
    const std::array adjugate{gg * bb - gb * gb, rb * gb - rg * bb, rg * gb - rb * gg,
                              rr * bb - rb * rb, rg * rb - rr * gb, rr * gg - rg * rg};
    const float scale = 1 / (rr * adjugate[0] + rg * adjugate[1] + rb * adjugate[2]);
    const float of_r = scale * (adjugate[0] * rm + adjugate[1] * gm + adjugate[2] * bm);
    const float of_g = scale * (adjugate[1] * rm + adjugate[3] * gm + adjugate[4] * bm);
    const float of_b = scale * (adjugate[2] * rm + adjugate[4] * gm + adjugate[5] * bm);
    return {of_r, of_g, of_b, mask - of_r * r - of_g * g - of_b * b};
}

}  // namespace

void EdgeRefiner::classify(PlaneView probability) {
    const auto [width, height] = grid_;
    for (auto& contents : contents_) contents.resize(static_cast<std::size_t>(width) * height);
    for (int y = 0; y < height; ++y) {
        const std::uint8_t* upper = probability.row(2 * y);
        const std::uint8_t* lower = probability.row(2 * y + 1);
        std::uint8_t* __restrict out = &contents_[0][y * width];
        const auto content = [](std::uint8_t value) { return value < 128 ? has_background : has_person; };
        for (int x = 0; x < width; ++x) {
            out[x] = static_cast<std::uint8_t>(content(upper[2 * x]) | content(upper[2 * x + 1]) |
                                               content(lower[2 * x]) | content(lower[2 * x + 1]));
        }
    }
    std::array<std::uint8_t, 130> columns{};
    for (const int reach : {1, 2}) {
        for (int y = 0; y < height; ++y) {
            const std::uint8_t* here = &contents_.at(reach - 1)[y * width];
            const std::uint8_t* above = y > 0 ? here - width : here;
            const std::uint8_t* below = y + 1 < height ? here + width : here;
            std::uint8_t* __restrict out = &contents_.at(reach)[y * width];
            for (int x = 0; x < width; ++x) columns[x + 1] = above[x] | here[x] | below[x];
            for (int x = 0; x < width; ++x) out[x] = columns[x] | columns[x + 1] | columns[x + 2];
        }
    }
}

void EdgeRefiner::fit(const SmallPicture& picture, PlaneView probability) {
    const int blocks = grid_.width * grid_.height;
    moments_.resize(blocks);
    terms_.resize(blocks);
    smooth_terms_.resize(blocks);
    for (int block = 0; block < blocks; ++block) {
        if (contents_[2][block] != has_both) continue;
        Moments sums{};
        for (int pixel = 0; pixel < 4; ++pixel) {
            const int x = block % grid_.width * 2 + pixel % 2;
            const int y = block / grid_.width * 2 + pixel / 2;
            const auto r = static_cast<float>(picture.row(0, y)[x]);
            const auto g = static_cast<float>(picture.row(1, y)[x]);
            const auto b = static_cast<float>(picture.row(2, y)[x]);
            const float mask = sharpened(probability.row(y)[x]);
            const Moments own{r,     g,     b,     mask,  r * mask, g * mask, b * mask,
                              r * r, r * g, r * b, g * g, g * b,    b * b};
            for (std::size_t i = 0; i < own.size(); ++i) sums[i] += own[i] / 4;
        }
        moments_[block] = sums;
    }
    constexpr float ridge = faintest * faintest;
    for (int block = 0; block < blocks; ++block) {
        const std::uint8_t content = contents_[1][block];
        terms_[block] = content == has_both ? solve(window_mean(moments_, grid_, block), ridge)
                                            : Terms{0, 0, 0, content == has_person ? 1.0F : 0.0F};
    }
    for (int block = 0; block < blocks; ++block)
        smooth_terms_[block] =
            contents_[2][block] == has_both ? window_mean(terms_, grid_, block) : terms_[block];
}

template <int PixelBytes, int ChromaShift>
void EdgeRefiner::apply_row(const Frame& frame, int y, std::uint8_t* out) const {
    const auto [width, height] = frame.format.size;
    std::array<const std::uint8_t*, 3> in{};
    for (int c = 0; c < 3; ++c)
        in.at(c) = PixelBytes > 1 ? frame.planes[0].row(y) + c
                                  : frame.planes.at(c).row(y / frame.format.subsampling(c).height);
    const float place = std::clamp(
        (static_cast<float>(y) + 0.5F) * static_cast<float>(grid_.height) / static_cast<float>(height) - 0.5F,
        0.0F, static_cast<float>(grid_.height - 1));
    const int upper = static_cast<int>(place) * grid_.width;
    const int lower = static_cast<int>(std::ceil(place)) * grid_.width;
    const float down = place - std::floor(place);
    const auto content_at = [&](int column) {
        return contents_[1][upper + column] | contents_[1][lower + column];
    };
    const auto terms_at = [&](int column) {
        Terms terms = smooth_terms_[upper + column];
        for (int i = 0; i < 4; ++i) terms[i] += down * (smooth_terms_[lower + column][i] - terms[i]);
        terms[3] -= 0.5F - 0.5F / steepness;
        for (float& term : terms) term *= 255 * steepness;
        return terms;
    };
    const float step = static_cast<float>(grid_.width) / static_cast<float>(width);
    // A span lies between the middles of two blocks.
    for (int span = 0; span <= grid_.width; ++span) {
        const int left = std::max(span - 1, 0);
        const int begin = middles_[span];
        if (const int content = content_at(left) | content_at(std::min(span, grid_.width - 1));
            content != has_both) {
            while (span < grid_.width && content_at(std::min(span + 1, grid_.width - 1)) == content) ++span;
            std::memset(out + begin, content == has_person ? 255 : 0, middles_[span + 1] - begin);
            continue;
        }
        const Terms from = terms_at(left);
        const Terms to = terms_at(std::min(span, grid_.width - 1));
        const float along = (static_cast<float>(begin) + 0.5F) * step + 0.5F - static_cast<float>(span);
        Terms terms{};
        Terms slope{};
        for (int i = 0; i < 4; ++i) {
            terms[i] = from[i] + along * (to[i] - from[i]);
            slope[i] = step * (to[i] - from[i]);
        }
        for (int x = begin, end = middles_[span + 1]; x < end; ++x) {
            const int chroma = (x >> ChromaShift) * PixelBytes;
            const float value = terms[0] * static_cast<float>(in[0][x * PixelBytes]) +
                                terms[1] * static_cast<float>(in[1][chroma]) +
                                terms[2] * static_cast<float>(in[2][chroma]) + terms[3];
            out[x] = static_cast<std::uint8_t>(std::clamp(static_cast<int>(value), 0, 255));
            for (int i = 0; i < 4; ++i) terms[i] += slope[i];
        }
    }
}

void EdgeRefiner::operator()(const SmallPicture& picture, PlaneView probability, const Frame& frame,
                             PlaneView mask) {
    grid_ = {probability.size.width / 2, probability.size.height / 2};
    classify(probability);
    fit(picture, probability);
    middles_.assign(1, 0);
    for (int x = 0; x < grid_.width; ++x)
        middles_.push_back(((2 * x + 1) * mask.size.width + grid_.width) / (2 * grid_.width));
    middles_.push_back(mask.size.width);
    const auto apply = frame.format.is_rgb()                   ? &EdgeRefiner::apply_row<4, 0>
                       : frame.format.layout == Layout::yuv444 ? &EdgeRefiner::apply_row<1, 0>
                                                               : &EdgeRefiner::apply_row<1, 1>;
    for (int y = 0; y < mask.size.height; ++y) (this->*apply)(frame, y, mask.row(y));
}

}  // namespace gobo::vision
