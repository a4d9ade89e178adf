#include "float_picture.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gobo::test {
namespace {

/// Folds each pixel's neighbours along the rows, with the edges repeated, and transposes the result.
template <class Fold>
FloatPicture swept(const FloatPicture& picture, int reach, Fold fold) {
    FloatPicture result = picture;
    std::swap(result.width, result.height);
    std::vector<float> row(picture.width + 2 * reach);
    for (int y = 0; y < picture.height; ++y) {
        for (int x = 0; x < std::ssize(row); ++x)
            row[x] = picture.values[y * picture.width + std::clamp(x - reach, 0, picture.width - 1)];
        for (int x = 0; x < picture.width; ++x) result.values[x * picture.height + y] = fold(&row[x]);
    }
    return result;
}

}  // namespace

FloatPicture::FloatPicture(const std::uint8_t* bytes, int columns, int rows, int step)
    : width(columns), height(rows), values(columns * rows) {
    for (int i = 0; i < columns * rows; ++i) values[i] = bytes[i * step];
}

FloatPicture FloatPicture::operator-(const FloatPicture& other) const {
    FloatPicture result = *this;
    std::ranges::transform(values, other.values, result.values.begin(), std::minus());
    return result;
}

FloatPicture FloatPicture::blurred(double sigma) const {
    const int reach = static_cast<int>(3 * sigma);
    std::vector<float> bell(2 * reach + 1);
    for (int i = -reach; i <= reach; ++i)
        bell[i + reach] = static_cast<float>(std::exp(-i * i / (2 * sigma * sigma)));
    const float total = std::reduce(bell.begin(), bell.end());
    const auto blur = [&](const float* row) {
        return std::transform_reduce(bell.begin(), bell.end(), row, 0.0F) / total;
    };
    return swept(swept(*this, reach, blur), reach, blur);
}

FloatPicture FloatPicture::cropped(int left, int top, int columns, int rows) const {
    FloatPicture result(nullptr, 0, 0);
    result.width = columns;
    result.height = rows;
    for (int y = top; y < top + rows; ++y)
        std::copy_n(&values[y * width + left], columns, std::back_inserter(result.values));
    return result;
}

double FloatPicture::mean() const {
    return std::accumulate(values.begin(), values.end(), 0.0) / (width * height);
}

double FloatPicture::rms() const {
    return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) /
                     (width * height));
}

void Flips::add(const FloatPicture& input_change, const FloatPicture& output_change) {
    const auto largest = [](const float* row) {
        return std::accumulate(row, row + 15, 0.0F,
                               [](float most, float value) { return std::max(most, std::abs(value)); });
    };
    const FloatPicture motion = swept(swept(input_change.blurred(3), 7, largest), 7, largest);
    for (std::size_t i = 0; i < motion.values.size(); ++i) {
        if (motion.values[i] >= 1.5) continue;
        ++still;
        flipped += output_change.values[i] != 0 ? 1 : 0;
    }
}

}  // namespace gobo::test
