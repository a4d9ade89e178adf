// See EdgesPlan for the formulas.
uniform int offset;
uniform int tone;
uniform int edge;
uniform int shift;
uniform ivec4 ink;
uniform ivec4 paper;
uniform int falloff[4];

int sample_at(ivec2 at) {
    return luma_of(pixel_at(at)) << 6;
}

int square(int value) {
    return mul_q15(2 * value, 2 * value);
}

void main() {
    ivec2 corner = ivec2(gl_WorkGroupID.xy) * BLURRED;
    blur_columns(corner);
    for_group(i, BLURRED * BLURRED) {
        ivec2 at = ivec2(i % BLURRED, i / BLURRED);
        ivec2 blurs = blurred(at);
        int depth = clamp((offset + tone * blurs.x + edge * (blurs.y - blurs.x)) >> shift, 0, 32767);
        int root = 0;
        for (int term = 0; term < 4; ++term) root = mul_q15(root + falloff[term], depth);
        int light = square(square(root + 8192));
        ivec4 color = ink + mul_q15(light, 4 * (paper - ink));
        put(corner + at, color.xyz, (color.a * pixel_at(corner + at).a + 127) / 255);
    }
}
