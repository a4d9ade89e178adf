// See SobelPlan for the formulas.
layout(local_size_x = 16, local_size_y = 16) in;
uniform int floor_length;
uniform int gain;
uniform ivec4 paper;
uniform ivec4 colors[4];

const int side = TILE + 2;
shared int luma[side * side];

void main() {
    ivec2 corner = ivec2(gl_WorkGroupID.xy) * TILE;
    for_group(i, side * side) luma[i] = luma_of(pixel_at(corner - 1 + ivec2(i % side, i / side)));
    barrier();
    for_group(i, TILE * TILE) {
        ivec2 at = ivec2(i % TILE, i / TILE);
        int middle = (at.y + 1) * side + at.x + 1;
        ivec2 gradient = sobel(luma, middle, side);
        int high = max(abs(gradient.x), abs(gradient.y));
        int low = min(abs(gradient.x), abs(gradient.y));
        int size = max(high, high - (high >> 3) + (low >> 1));
        int weight = clamp(mul_q15((size - floor_length) * 16, gain), 0, 255);
        ivec4 ink = colors[direction_of(gradient)];
        int alpha = blend(paper.aaa, ink.aaa, ivec3(weight)).x;
        put(corner + at, blend(paper.xyz, ink.xyz, ivec3(weight)), (alpha * pixel_at(corner + at).a + 127) / 255);
    }
}
