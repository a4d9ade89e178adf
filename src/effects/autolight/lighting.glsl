// See Lighting for the formulas. send_lighting() sets these.
uniform ivec2 light_levels;
uniform ivec2 light_nodes;
uniform ivec4 light_knots[2];
uniform ivec4 light_bends[162];
uniform ivec3 light_cast;

// The node before a pixel, and the way to the next.
ivec2 light_place(int at, int count, int nodes) {
    int place = (2 * at + 1) * (nodes - 1) * 512 / count;
    return ivec2(place >> 10, (place & 1023) << 5);
}

ivec4 light_between(ivec4 from, ivec4 to, int fraction) {
    return from + mul_q15(to - from, fraction);
}

int lit_luma(int luma, ivec2 at, ivec2 size) {
    int band = max(1, size.y / 180);
    ivec2 across = light_place(at.x, size.x, light_nodes.x);
    ivec2 down = light_place(at.y / band * band, size.y, light_nodes.y);
    ivec4 terms = ivec4(0);
    for (int part = 0; part < 2; ++part) {
        int above = 2 * (down.x * light_nodes.x + across.x) + part;
        int below = above + 2 * light_nodes.x;
        ivec4 bends = light_between(light_between(light_bends[above], light_bends[above + 2], across.y),
                                    light_between(light_bends[below], light_bends[below + 2], across.y), down.y);
        terms += mul_q15(max(128 * luma - light_knots[part], 0), bends);
    }
    return clamp(light_levels.x + ((terms.x + terms.y + terms.z + terms.w + 4) >> 3), 0, 255);
}

ivec3 lit_color(ivec3 color, int luma, int lit, bool is_rgb) {
    int scale = (lit - light_levels.x + 8) * 256 / (max(luma - light_levels.x, 0) + 8);
    int tinted = max(min(luma - light_levels.x, 4 * (light_levels.y - luma)), 0);
    ivec3 differences = color - (is_rgb ? luma : 128);
    differences = mul_q15(64 * differences - mul_q15(64 * tinted, light_cast), 2 * scale);
    return clamp(is_rgb ? lit + differences : ivec3(lit, 128 + differences.yz), 0, 255);
}
