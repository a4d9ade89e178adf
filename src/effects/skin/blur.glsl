// One direction of one blur. In a MENDED tile the taps follow the rays of seam_rays.hpp.
#if VERTEX
layout(location = 0) in vec4 corner;
flat out int first_tile;

void main() {
    first_tile = int(corner.w - corner.z);
    gl_Position = vec4(corner.xy * 2.0 - 1.0, 0.0, 1.0);
}
#else
flat in int first_tile;
uniform sampler2D source, unblurred, positions, steps;
uniform usampler2D rays;
uniform float axis, spacing, falloff;
uniform vec3 gain, added;

struct Ray {
    vec2 stride, span, entry, onward;
};

Ray ray_of(ivec2 texel, int side) {
#if MENDED
    int index = (first_tile + (texel.x >> 3)) * 256 + int(axis) * 128 + (texel.y & 7) * 16 + (texel.x & 7) * 2 + side;
    uvec4 words = texelFetch(rays, ivec2(index & 4095, index >> 12), 0);
    return Ray(unpackHalf2x16(words.x), unpackHalf2x16(words.y), unpackUnorm2x16(words.z), unpackHalf2x16(words.w));
#else
#if CLASSIC
    vec2 stride = vec2(1.0 - axis, axis) / float(textureSize(source, 0).x);
#else
    vec4 both = texelFetch(steps, texel, 0);
    vec2 stride = axis > 0.5 ? both.zw : both.xy;
#endif
    return Ray(stride * float(2 * side - 1), vec2(0.0), vec2(0.0), vec2(0.0));
#endif
}

vec2 along(Ray ray, vec2 from, float way) {
#if MENDED
    if (way >= ray.span.x) return ray.entry + (min(way, ray.span.y) - ray.span.x) * ray.onward;
#endif
    return from + way * ray.stride;
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    int size = textureSize(source, 0).x;
    vec2 uv = gl_FragCoord.xy / float(size);
    vec4 own = texelFetch(source, texel, 0);
    vec4 position = texelFetch(positions, texel, 0);
    vec4 sum = vec4(own.rgb, 1.0);
    for (int side = 0; side < 2; ++side) {
        Ray ray = ray_of(texel, side);
        for (int i = 1; i <= TAPS; ++i) {
            vec2 place = along(ray, uv, float(i) * spacing);
#if CLASSIC
            ivec2 tap = clamp(ivec2(place * float(size)), 0, size - 1);
            vec3 apart = texelFetch(positions, tap, 0).xyz - position.xyz;
            sum += exp(-falloff * dot(apart, apart)) * vec4(texelFetch(source, tap, 0).rgb, 1.0);
#else
            sum += exp(-0.5 * float(i * i)) * vec4(textureLod(source, place, 0.0).rgb, 1.0);
#endif
        }
    }
    result = vec4(sum.rgb / sum.a, own.a);
#if !CLASSIC
    result.rgb = gain * result.rgb + added * texelFetch(unblurred, texel, 0).rgb;
#endif
#if BARE_SEAMS
    if (position.a < 0.75) result = vec4(0.0);
#elif MENDED
    if (position.a < 0.25) result = vec4(0.0);
#endif
}
#endif
