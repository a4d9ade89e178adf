// One direction of one blur. In a CROSSING tile the taps follow the rays of seam_rays.hpp.
#if VERTEX
layout(location = 0) in vec4 corner;
flat out int first_tile;

void main() {
    first_tile = int(corner.w - corner.z);
    gl_Position = vec4(corner.xy * 2.0 - 1.0, 0.0, 1.0);
}
#else
flat in int first_tile;
uniform sampler2D source, unblurred, steps;
uniform usampler2D rays;
uniform float axis, spacing, falloff;
uniform vec3 gain, added;

struct Ray {
    vec2 stride, span, entry, onward;
};

#if __VERSION__ == 330
// GLSL 3.30 lacks these two.
#define unpackUnorm2x16(word) (vec2(halves_of(word)) / 65535.0)
#define unpackHalf2x16(word) half_floats(halves_of(word))

ivec2 halves_of(uint word) {
    return ivec2(word & 65535u, word >> 16);
}

vec2 half_floats(ivec2 bits) {
    ivec2 exponent = (bits >> 10) & 31;
    ivec2 significand = (bits & 1023) + 1024 * min(exponent, 1);
    return vec2((1 - 2 * (bits >> 15)) * significand) * exp2(vec2(max(exponent, 1) - 25));
}
#endif

Ray ray_of(ivec2 texel, int side, vec2 stride) {
#if CROSSING
    int index = (first_tile + (texel.x >> 3)) * 256 + int(axis) * 128 + (texel.y & 7) * 16 + (texel.x & 7) * 2 + side;
    uvec4 words = texelFetch(rays, ivec2(index & 4095, index >> 12), 0);
    return Ray(unpackHalf2x16(words.x), unpackHalf2x16(words.y), unpackUnorm2x16(words.z), unpackHalf2x16(words.w));
#else
    return Ray(stride * float(2 * side - 1), vec2(0.0), vec2(0.0), vec2(0.0));
#endif
}

vec3 tap(Ray ray, vec2 from, float way, int size) {
    vec2 place = from + way * ray.stride;
#if CROSSING
    place = way < ray.span.x ? place : ray.entry + (min(way, ray.span.y) - ray.span.x) * ray.onward;
#endif
#if CLASSIC
    return texelFetch(source, clamp(ivec2(place * float(size)), 0, size - 1), 0).rgb;
#else
    return textureLod(source, place, 0.0).rgb;
#endif
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    int size = textureSize(source, 0).x;
    vec2 uv = gl_FragCoord.xy / float(size);
    vec4 both = texelFetch(steps, texel, 0);
#if CLASSIC
    // The steps take lengths on the surface to UV, so their inverse gives the distance between two taps.
    vec2 stride = vec2(1.0 - axis, axis) / float(size);
    vec2 apart = spacing * (both.yw * stride.x - both.xz * stride.y) / max(abs(both.x * both.w - both.y * both.z), 1e-9);
    float decay = falloff * dot(apart, apart);
#else
    vec2 stride = axis > 0.5 ? both.zw : both.xy;
    float decay = falloff;
#endif
    Ray back = ray_of(texel, 0, stride);
    Ray forth = ray_of(texel, 1, stride);
    vec4 own = texelFetch(source, texel, 0);
    vec4 sum = vec4(own.rgb, 1.0);
    for (int i = 1; i <= TAPS; ++i) {
        float way = float(i) * spacing;
        sum += exp(-decay * float(i * i)) * vec4(tap(back, uv, way, size) + tap(forth, uv, way, size), 2.0);
    }
    result = vec4(sum.rgb / sum.a, own.a);
#if !CLASSIC
    result.rgb *= gain;
#endif
#if ADDS
    result.rgb += added * texelFetch(unblurred, texel, 0).rgb;
#endif
#if CROSSING
    if (both == vec4(0.0)) result = vec4(0.0);
#endif
}
#endif
