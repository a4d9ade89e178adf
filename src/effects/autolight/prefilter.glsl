// The passes of PrefilterShaders: 0 samples the picture, 1 compares its blocks with those that are held, 2 takes
// those that have changed, and 3 lights it.
uniform highp sampler2D picture;
uniform highp sampler2D held;
uniform highp sampler2D changed;
uniform bool is_rgb;
uniform ivec2 shared_by;
uniform ivec2 sample_count;
uniform ivec3 limits;
out vec4 result;

ivec4 bytes_at(highp sampler2D image, ivec2 at) {
    return ivec4(texelFetch(image, at, 0) * 255.0 + 0.5);
}

void main() {
    ivec2 here = ivec2(gl_FragCoord.xy);
    ivec2 size = textureSize(picture, 0);
    ivec2 block = ivec2(is_rgb ? 2 : 8, 8);
    // The channels that are in the first plane.
    ivec4 first_plane = is_rgb ? ivec4(1) : ivec4(1, 0, 0, 0);
#if PASS == 0
    result = texelFetch(picture, (2 * here + 1) * size / (2 * sample_count), 0);
#elif PASS == 1
    ivec2 end = min((here + 1) * block, size);
    ivec3 found = ivec3(0);
    for (int y = here.y * block.y; y < end.y; ++y) {
        for (int x = here.x * block.x; x < end.x; ++x) {
            ivec4 d = (bytes_at(picture, ivec2(x, y)) - bytes_at(held, ivec2(x, y))) * first_plane;
            ivec4 a = abs(d);
            found.xy += ivec2(a.x + a.y + a.z + a.w, d.x + d.y + d.z + d.w);
            found.z = max(found.z, max(max(a.x, a.y), max(a.z, a.w)));
        }
    }
    result = vec4(any(greaterThan(abs(found), limits)));
#elif PASS == 2
    bool is_still = texelFetch(changed, is_rgb ? here >> ivec2(1, 3) : here >> 3, 0).x == 0.0;
    result = mix(texelFetch(picture, here, 0), texelFetch(held, here, 0), bvec4(first_plane * int(is_still)));
#else
    ivec4 color = bytes_at(picture, here);
    int luma = is_rgb ? (54 * color.r + 183 * color.g + 19 * color.b + 128) >> 8 : color.x;
    int lit = lit_luma(luma, here, size);
    ivec3 shown = lit_color(color.xyz, luma, lit, is_rgb);
    // Shared chroma goes by its top left pixel. The loop skips that work where no chroma is shared.
    for (int i = 1; i < shared_by.x; ++i) {
        ivec2 corner = here & -shared_by;
        int corner_luma = bytes_at(picture, corner).x;
        shown.yz = lit_color(color.xyz, corner_luma, lit_luma(corner_luma, corner, size), false).yz;
    }
    result = vec4(shown, color.a) / 255.0;
#endif
}
