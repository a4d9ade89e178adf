precision highp float;
precision highp int;
precision highp sampler2D;
precision highp usampler2D;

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

// Half of the albedo goes on before the blur, and half after.
vec3 albedo_root(vec2 uv) {
#if ALBEDO
    return sqrt(color * to_light(texture(albedo_map, uv).rgb));
#else
    return sqrt(color);
#endif
}
#endif
#endif
