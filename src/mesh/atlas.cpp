#include "atlas.hpp"

#include <algorithm>
#include <glm/common.hpp>

namespace gobo::mesh {
namespace {

constexpr int empty = -1;
constexpr double most_layers = 32;

double uv_area_of(const Surface::Chart& chart) {
    return std::abs(cross(chart.uvs[1] - chart.uvs[0], chart.uvs[2] - chart.uvs[0])) / 2;
}

/// The way along the edge, from 0 to 1, to the point that is nearest `uv`.
float nearest_on(const Surface& surface, int edge, vec2 uv, vec2& nearest) {
    const auto& uvs = surface.charts[edge / 3].uvs;
    const vec2 from = uvs[edge % 3];
    const vec2 along = uvs[(edge + 1) % 3] - from;
    const float way = std::clamp(dot(uv - from, along) / dot(along, along), 0.0F, 1.0F);
    nearest = from + way * along;
    return way;
}

/// Where a line crosses a height. It is the same from either end, so that neighbours leave no gap.
double x_at(glm::dvec2 a, glm::dvec2 b, double y) {
    if (a.y > b.y) std::swap(a, b);
    return a.y == b.y ? a.x : a.x + (b.x - a.x) * std::clamp((y - a.y) / (b.y - a.y), 0.0, 1.0);
}

}  // namespace

Atlas::Atlas(const Surface& surface, int size)
    : surface_(surface),
      size_(size),
      owners_(size * size, empty),
      doubled_(size * size),
      beside_cut_(size * size),
      cut_tiles_(tiles() * tiles()) {
    double uv_area = 0;
    double area = 0;
    for (const Surface::Chart& chart : surface.charts) {
        const double own = uv_area_of(chart);
        uv_area += own;
        area += own * length(cross(chart.along_u, chart.along_v));
    }
    for (int triangle = 0; triangle < std::ssize(surface.charts); ++triangle) cover(triangle);
    const auto covered = size * size - std::ranges::count(owners_, empty);
    overlap_ = static_cast<double>(std::count(doubled_.begin(), doubled_.end(), true)) /
               std::max(static_cast<double>(covered), 1.0);
    texel_size_ = std::sqrt(area / uv_area) / size;
    for (int edge = 0; edge < std::ssize(surface.joins); ++edge) {
        if (surface.joins[edge].cut && surface.charts[edge / 3].winding != 0) add_gutter(edge);
    }
}

void Atlas::cover(int triangle) {
    const Surface::Chart& chart = surface_.charts[triangle];
    if (chart.winding == 0) return;
    // In these units, a texel's middle is a whole number.
    std::array<glm::dvec2, 3> at{};
    for (int i = 0; i < 3; ++i) at[i] = glm::dvec2(chart.uvs[i]) * static_cast<double>(size_) - 0.5;
    std::ranges::sort(at, {}, [](glm::dvec2 point) { return point.y; });
    for (auto y = static_cast<int>(std::ceil(at[0].y)); y < at[2].y; ++y) {
        const auto [left, right] =
            std::minmax({x_at(at[0], at[2], y), y < at[1].y ? x_at(at[0], at[1], y) : x_at(at[1], at[2], y)});
        for (auto x = static_cast<int>(std::ceil(left)); x < right; ++x) {
            int& owner = owners_[y * size_ + x];
            if (owner != empty) doubled_[y * size_ + x] = true;
            // Where the map is folded over, the less squeezed triangle has the more need of the texel.
            const auto stretch = [&](int t) {
                return length(cross(surface_.charts[t].along_u, surface_.charts[t].along_v));
            };
            if (owner == empty || stretch(triangle) < 0.9F * stretch(owner)) owner = triangle;
        }
    }
}

void Atlas::add_gutter(int edge) {
    const auto size = static_cast<float>(size_);
    const auto& uvs = surface_.charts[edge / 3].uvs;
    const glm::dvec2 a = uvs[edge % 3] * size - 0.5F;
    const glm::dvec2 b = uvs[(edge + 1) % 3] * size - 0.5F;
    const auto range = [&](double one, double other) {
        return std::pair(std::max(static_cast<int>(std::min(one, other)) - gutter, 0),
                         std::min(static_cast<int>(std::max(one, other)) + gutter + 1, size_ - 1));
    };
    const auto [top, bottom] = range(a.y, b.y);
    for (int y = top; y <= bottom; ++y) {
        const auto [left, right] =
            a.y == b.y ? range(a.x, b.x) : range(x_at(a, b, y - gutter), x_at(a, b, y + gutter));
        for (int x = left; x <= right; ++x) {
            const vec2 uv = (vec2(x, y) + 0.5F) / size;
            const auto distance_to = [&](int other) {
                vec2 nearest{};
                nearest_on(surface_, other, uv, nearest);
                return distance(nearest, uv) * size;
            };
            const float away = distance_to(edge);
            if (away > gutter) continue;
            int& owner = owners_[y * size_ + x];
            if (owner == empty || (owner < empty && away < distance_to(-2 - owner))) owner = -2 - edge;
            if (owner < empty || away < 1)
                beside_cut_[y * size_ + x] = cut_tiles_[y / tile * tiles() + x / tile] = true;
        }
    }
}

Atlas::Sample Atlas::at(int x, int y) const {
    const int owner = x < size_ && y < size_ ? owners_[y * size_ + x] : empty;
    if (owner == empty) return {};
    Sample sample{.triangle = owner, .uv = (vec2(x, y) + 0.5F) / static_cast<float>(size_)};
    if (owner < empty) {
        const int edge = -2 - owner;
        const float way = nearest_on(surface_, edge, sample.uv, sample.uv);
        sample.triangle = edge / 3;
        sample.in_gutter = true;
        sample.weights[edge % 3] = 1 - way;
        sample.weights[(edge + 1) % 3] = way;
        return sample;
    }
    const auto& [a, b, c] = surface_.charts[owner].uvs;
    const vec2 ways = vec2(cross(sample.uv - a, c - a), cross(b - a, sample.uv - a)) / cross(b - a, c - a);
    sample.weights = {1 - ways.x - ways.y, ways.x, ways.y};
    return sample;
}

std::vector<Vertex> inset_vertices(const Atlas& atlas) {
    const Surface& surface = atlas.surface();
    const auto size = static_cast<float>(atlas.size());
    std::vector<Vertex> vertices = surface.mesh.vertices;
    for (int edge = 0; edge < std::ssize(surface.joins); ++edge) {
        const Surface::Chart& chart = surface.charts[edge / 3];
        if (!surface.joins[edge].cut || chart.winding == 0) continue;
        const Vertex& from = surface.corner(edge / 3, edge);
        const Vertex& to = surface.corner(edge / 3, edge + 1);
        const vec2 inward = normalize(vec2(from.uv.y - to.uv.y, to.uv.x - from.uv.x)) * chart.winding;
        const glm::ivec2 outside = clamp((from.uv + to.uv) / 2.0F * size - 0.9F * inward, 0.0F, size - 1);
        const Atlas::Sample other = atlas.at(outside.x, outside.y);
        const float near = 2 * (length(chart.along_u) + length(chart.along_v)) / size;
        if (other.triangle < 0 ||
            distance(vertex_at(surface, other).position, (from.position + to.position) / 2.0F) < near)
            continue;
        for (const int end : {edge, edge + 1})
            vertices[surface.mesh.triangles[edge / 3][end % 3]].inset += inward;
    }
    for (Vertex& vertex : vertices) vertex.inset = clamp(vertex.inset, -1.0F, 1.0F) / size;
    return vertices;
}

UvQuality judge_uvs(const Surface& surface) {
    double uv_area = 0;
    double area = 0;
    double collapsed = 0;
    for (std::size_t i = 0; i < surface.charts.size(); ++i) {
        const double own = length(area_of(surface.mesh, surface.mesh.triangles[i]));
        uv_area += uv_area_of(surface.charts[i]);
        area += own;
        if (surface.charts[i].winding == 0) collapsed += own;
    }
    const int grid = material_grid(surface.mesh);
    if (collapsed > 0.01 * area || uv_area * grid * grid < 0.02 || uv_area > most_layers)
        return UvQuality::useless;
    constexpr int side = 512;
    return Atlas(surface, side).overlap() > tolerated_overlap ? UvQuality::overlapping : UvQuality::good;
}

Vertex vertex_at(const Surface& surface, const Atlas::Sample& sample) {
    Vertex mixed{.uv = sample.uv, .color = {}, .material = surface.corner(sample.triangle, 0).material};
    for (int i = 0; i < 3; ++i) {
        const Vertex& corner = surface.corner(sample.triangle, i);
        mixed.position += sample.weights[i] * corner.position;
        mixed.normal += sample.weights[i] * corner.normal;
        mixed.color += sample.weights[i] * corner.color;
        mixed.map_uvs += sample.weights[i] * corner.map_uvs;
        mixed.tangent += sample.weights[i] * corner.tangent;
    }
    mixed.normal = unit_or(mixed.normal, {0, 0, 1});
    return mixed;
}

}  // namespace gobo::mesh
