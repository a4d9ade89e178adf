// What the pictures give each texel of the atlas: its normal, or the root of its albedo.
uniform sampler2D normals, tangents, normal_map;

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    vec2 uv = gl_FragCoord.xy / vec2(textureSize(normals, 0));
#if NORMAL
    result = vec4(bumped(texelFetch(normals, texel, 0).xyz, texelFetch(tangents, texel, 0), texture(normal_map, uv).rgb), 0.0);
#else
    result = vec4(sqrt(to_light(texture(albedo_map, uv).rgb)), 1.0);
#endif
}
