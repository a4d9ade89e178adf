// What the pictures give each texel of the atlas: its normal, or the root of its albedo.
uniform sampler2D normals, tangents, normal_map, map_uvs, colors, materials;

vec3 read_map(sampler2D map, ivec2 texel) {
#if REMAPPED
    vec4 uvs = texelFetch(map_uvs, texel, 0);
    vec4 material = texelFetch(materials, texel, 0);
    float side = ALBEDO == 1 ? material.z : material.w;
    return remapped(map, ALBEDO == 1, ALBEDO == 1 ? uvs.xy : uvs.zw, vec4(side, 0.0, 0.0, side), material.xy);
#else
    return texture(map, gl_FragCoord.xy / vec2(textureSize(normals, 0))).rgb;
#endif
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
#if NORMAL
    result = vec4(bumped(texelFetch(normals, texel, 0).xyz, texelFetch(tangents, texel, 0), read_map(normal_map, texel)), 0.0);
#else
    vec3 albedo = to_light(read_map(albedo_map, texel));
#if REMAPPED
    albedo *= mix(vec3(1.0), texelFetch(colors, texel, 0).rgb, tinting);
#endif
    result = vec4(sqrt(albedo), 1.0);
#endif
}
