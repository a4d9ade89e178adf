#include "surface.hpp"

#include <algorithm>

namespace gobo::mesh {
namespace {

Surface::Chart chart_of(const Vertex& a, const Vertex& b, const Vertex& c) {
    Surface::Chart chart{.uvs = {a.uv, b.uv, c.uv}};
    const vec2 s = b.uv - a.uv;
    const vec2 t = c.uv - a.uv;
    const float area = cross(s, t);
    if (std::abs(area) < 1e-13F) return chart;
    const vec3 first = b.position - a.position;
    const vec3 second = c.position - a.position;
    const vec3 normal = cross(first, second);
    const vec3 toward_b = cross(second, normal) / dot(normal, normal);
    const vec3 toward_c = cross(normal, first) / dot(normal, normal);
    chart.winding = area > 0 ? 1 : -1;
    chart.along_u = (first * t.y - second * s.y) / area;
    chart.along_v = (second * s.x - first * t.x) / area;
    chart.u_gradient = toward_b * s.x + toward_c * t.x;
    chart.v_gradient = toward_b * s.y + toward_c * t.y;
    return chart;
}

}  // namespace

Surface::Surface(Mesh prepared) : mesh(std::move(prepared)), joins(3 * mesh.triangles.size()) {
    charts.reserve(mesh.triangles.size());
    for (int t = 0; t < std::ssize(mesh.triangles); ++t)
        charts.push_back(chart_of(corner(t, 0), corner(t, 1), corner(t, 2)));
    for (const auto& [a, b, reversed] : pair_edges(mesh, [&](int t) { return charts[t].winding != 0; })) {
        const Chart& mine = charts[a / 3];
        const Chart& theirs = charts[b / 3];
        const auto meets = [&](int end) {
            return distance(mine.uvs[(a + end) % 3], theirs.uvs[(b + (reversed ? 1 - end : end)) % 3]) <
                   1e-6F;
        };
        const bool cut = !meets(0) || !meets(1) || (mine.winding == theirs.winding) != reversed;
        joins[a] = {b, reversed, cut};
        joins[b] = {a, reversed, cut};
    }
}

int Surface::solidity() const {
    double border = 0;
    double volume = 0;
    for (int edge = 0; edge < std::ssize(joins); ++edge) {
        const vec3 from = corner(edge / 3, edge).position;
        const vec3 to = corner(edge / 3, edge + 1).position;
        if (!joins[edge].reversed) return 0;
        if (joins[edge].edge < 0) border += distance(from, to);
        volume += dot(cross(from, to), corner(edge / 3, edge + 2).position);
    }
    if (border > 0.25) return 0;
    return volume > 0 ? 1 : -1;
}

}  // namespace gobo::mesh
