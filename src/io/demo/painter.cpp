#include "painter.hpp"

#include <cmath>
#include <cstring>

namespace gobo::demo {
namespace {

/// Straight edges only: each bowed one becomes a parabola in short pieces.
std::vector<Point> flatten(const Shape& shape) {
    std::vector<Point> points;
    for (std::size_t i = 0; i < shape.size(); ++i) {
        const Corner& from = shape[i];
        const Corner& to = shape[(i + 1) % shape.size()];
        const Point along{to.x - from.x, to.y - from.y};
        const int pieces = from.bow == 0 ? 1 : 12;
        for (int piece = 0; piece < pieces; ++piece) {
            const float t = 1.F * piece / pieces;
            const float out = 4 * t * (1 - t) * from.bow;
            points.push_back({from.x + along.x * t + along.y * out, from.y + along.y * t - along.x * out});
        }
    }
    return points;
}

/// One row of pixels, as the change in coverage from each to the next. An edge adds the height that it
/// spans in the row, signed by its direction, so the sum from the left is the area inside the outline.
class Row {
public:
    explicit Row(int width) : width_(width), steps_(width + 2), left_(width) {}

    void add_edge(Point from, Point to, float top) {
        const float y0 = std::clamp(from.y, top, top + 1);
        const float y1 = std::clamp(to.y, top, top + 1);
        if (y0 == y1) return;
        const float slope = (to.x - from.x) / (to.y - from.y);
        const float x0 = from.x + (y0 - from.y) * slope;
        const float across = (y1 - y0) * slope;
        // Pieces under a quarter of a pixel wide count as upright.
        const int pieces = 1 + static_cast<int>(4 * std::abs(across));
        const float height = (y1 - y0) / pieces;
        for (int piece = 0; piece < pieces; ++piece) {
            const float x = std::clamp(x0 + across * (piece + 0.5F) / pieces, 0.F, 1.F * width_);
            const int column = static_cast<int>(x);
            steps_[column] += height * (column + 1 - x);
            steps_[column + 1] += height * (x - column);
            left_ = std::min(left_, column);
            right_ = std::max(right_, column + 1);
        }
    }

    /// Hands over the coverage between the outermost edges, and starts afresh.
    template <class Run>
    void flush(int y, const Run& run) {
        if (left_ > right_) return;
        float sum = 0;
        for (int x = left_; x < right_; ++x) {
            sum += steps_[x];
            steps_[x] = std::abs(sum);
        }
        run(left_, y, std::span(steps_).subspan(left_, std::min(right_, width_) - left_));
        std::fill(steps_.begin() + left_, steps_.begin() + right_ + 1, 0.F);
        left_ = width_;
        right_ = 0;
    }

private:
    int width_;
    std::vector<float> steps_;
    int left_;
    int right_ = 0;
};

}  // namespace

Shape box(float left, float top, float right, float bottom) {
    return {{left, top}, {right, top}, {right, bottom}, {left, bottom}};
}

Shape circle(Point centre, float radius) {
    constexpr int arcs = 8;
    const float bow = std::tan(turn / (4 * arcs)) / 2;
    Shape shape;
    for (int arc = 0; arc < arcs; ++arc) {
        const float angle = turn * arc / arcs;
        shape.push_back({centre.x + radius * std::cos(angle), centre.y + radius * std::sin(angle), bow});
    }
    return shape;
}

Shape line(Point from, Point to, float width) {
    const float scale = width / 2 / std::hypot(to.x - from.x, to.y - from.y);
    const float x = (to.y - from.y) * scale;
    const float y = (from.x - to.x) * scale;
    return {{from.x + x, from.y + y}, {to.x + x, to.y + y}, {to.x - x, to.y - y}, {from.x - x, from.y - y}};
}

Painter Painter::at(Point origin, float scale, float angle) const {
    Painter moved = *this;
    moved.origin_ = to_pixels(origin);
    const float length = scale * std::hypot(axis_.x, axis_.y);
    const float heading = angle + std::atan2(axis_.y, axis_.x);
    moved.axis_ = {std::cos(heading) * length, std::sin(heading) * length};
    moved.inverse_ = {std::cos(heading) / length, -std::sin(heading) / length};
    return moved;
}

void Painter::fill(const Shape& shape, Color color) const {
    scan(shape, [&](int left, int y, std::span<const float> coverage) {
        Channels solid;
        store(solid.data(), color);
        std::uint8_t* pixel = plane_.row(y) + 4 * left;
        for (const float covered : coverage) {
            const float alpha = color.a * covered;
            if (alpha > opaque) {
                std::memcpy(pixel, solid.data(), 4);
            } else {
                store(pixel, mix(load(pixel), color, alpha));
            }
            pixel += 4;
        }
    });
}

Point Painter::to_pixels(Point point) const {
    return {origin_.x + point.x * axis_.x - point.y * axis_.y,
            origin_.y + point.x * axis_.y + point.y * axis_.x};
}

void Painter::scan(const Shape& shape, const Run& run) const {
    std::vector<Point> points = flatten(shape);
    float top = size_.height;
    float bottom = 0;
    for (Point& point : points) {
        point = to_pixels(point);
        top = std::min(top, point.y);
        bottom = std::max(bottom, point.y);
    }
    Row row(size_.width);
    for (int y = std::max(0, static_cast<int>(top)); y < bottom && y < size_.height; ++y) {
        Point from = points.back();
        for (const Point to : points) {
            row.add_edge(from, to, y);
            from = to;
        }
        row.flush(y, run);
    }
}

}  // namespace gobo::demo
