precision highp float;
precision highp int;
#ifdef GL_ES
precision highp sampler2D;
precision highp usampler2D;
#endif

vec3 to_light(vec3 code) {
    return mix(code / 12.92, pow((code + 0.055) / 1.055, vec3(2.4)), step(0.04045, code));
}

vec3 to_code(vec3 light) {
    return mix(light * 12.92, 1.055 * pow(max(light, 0.0), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
}

// The soft light comes from above the lamp's other side.
const vec3 fill_color = vec3(0.75, 0.88, 1.15);
vec3 fill_direction(vec3 lamp_direction) {
    return normalize(vec3(-lamp_direction.x, 0.45, 0.6 * lamp_direction.z));
}

vec3 bumped(vec3 normal, vec4 tangent, vec3 texel) {
    vec3 bump = texel * 2.0 - 256.0 / 255.0;
    return normalize(bump.x * tangent.xyz + bump.y * tangent.w * cross(normal, tangent.xyz) + max(bump.z, 0.05) * normal);
}

#if VERTEX
// For a strip of four vertices, from 0 to 1.
vec2 quad_corner() {
    return vec2(gl_VertexID & 1, gl_VertexID >> 1);
}
#else
out vec4 result;

#ifdef ALBEDO
uniform sampler2D albedo_map;
uniform vec3 color;
#endif

// For a remapped mesh: the materials to a side of the albedo and of the other maps, and whether vertex colours count.
uniform vec2 grids;
uniform float tinting;

// A material's picture, from its square of the map. `slopes` are the changes of uv over a pixel, across and down.
vec3 remapped(sampler2D map, bool is_albedo, vec2 uv, vec4 slopes, vec2 material) {
    int grid = int(is_albedo ? grids.x : grids.y);
    ivec2 codes = ivec2(material + 0.5);
    int wrap_code = is_albedo ? codes.y % 9 : codes.y / 9;
    ivec2 wraps = ivec2(wrap_code % 3, wrap_code / 3);
    vec2 inside = mix(fract(uv), 1.0 - abs(mod(uv, 2.0) - 1.0), equal(wraps, ivec2(2)));
    inside = mix(inside, uv, equal(wraps, ivec2(1)));
    vec2 margin = min(max(0.5 * float(grid) / vec2(textureSize(map, 0)), 0.5 * max(abs(slopes.xy), abs(slopes.zw))), 0.5);
    vec2 square = vec2(codes.x % grid, codes.x / grid % grid);
    slopes /= float(grid);
    return textureGrad(map, (square + clamp(inside, margin, 1.0 - margin)) / float(grid), slopes.xy, slopes.zw).rgb;
}
#endif
