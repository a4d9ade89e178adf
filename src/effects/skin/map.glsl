// A map of the atlas, in sRGB and with no tone mapping.
uniform sampler2D map, positions;
uniform vec4 background;
// The sizes of the frame, and of the map in it.
uniform vec2 frame, extent;
uniform float exposure;

void main() {
    vec2 uv = 0.5 + (gl_FragCoord.xy - 0.5 * frame) / extent;
    int size = textureSize(positions, 0).x;
    vec4 position = texelFetch(positions, clamp(ivec2(uv * float(size)), 0, size - 1), 0);
    vec3 light = textureLod(map, uv, 0.0).rgb * exposure;
#if POSITION
    result = vec4(position.xyz + 0.5, 1.0);
#else
    result = vec4(to_code(light), 1.0);
#endif
    if (position.a == 0.0 || max(abs(uv.x - 0.5), abs(uv.y - 0.5)) > 0.5) result = background;
}
