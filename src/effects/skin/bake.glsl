// The diffuse light at each texel of the atlas.
uniform sampler2D positions, normals, bumps, roots, depths, slide;
uniform mat4 to_lamp;
uniform vec3 direction, lamp, ambient, depth;
uniform float radius, fill, translucency, least_cover;

// How much of the lamp a point sees, and how far behind the lit surface it lies, from the 2x2 nearest depths.
vec2 look_at_lamp(vec3 at, float size) {
    vec2 place = at.xy * size - 0.5;
    ivec2 first = clamp(ivec2(place), 0, int(size) - 2);
    vec4 behind = at.z - vec4(texelFetch(depths, first, 0).r, texelFetch(depths, first + ivec2(1, 0), 0).r,
                              texelFetch(depths, first + ivec2(0, 1), 0).r, texelFetch(depths, first + 1, 0).r);
    vec2 way = fract(place);
    vec4 weights = vec4(1.0 - way.x, way.x, 1.0 - way.x, way.x) * vec4(1.0 - way.yy, way.yy);
    return vec2(dot(weights, clamp(1.0 - behind * size * 0.5, 0.0, 1.0)), dot(weights, max(behind, 0.0)));
}

vec3 in_lamp_space(vec3 position) {
    return (to_lamp * vec4(position, 1.0)).xyz * 0.5 + 0.5;
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    float size = float(textureSize(positions, 0).x);
    vec4 position = texelFetch(positions, texel, 0);
    vec3 smooth_normal = texelFetch(normals, texel, 0).xyz;
    vec3 normal = smooth_normal;
#if NORMAL
    normal = texelFetch(bumps, texel, 0).xyz;
#endif
    // A side that faces the lamp is looked up from just outside, so as not to shade itself. One that faces
    // away is looked up from just inside, so that the depth is that of its own other side.
    float facing = dot(smooth_normal, direction);
    vec3 at = in_lamp_space(position.xyz + smooth_normal * (facing > 0.0 ? 3.0 : -1.5) * radius / size);
    vec2 seen = look_at_lamp(at, size);
    float visible = seen.x * smoothstep(0.0, 0.08, facing);
    vec3 through = exp(-2.0 * radius * seen.y / depth) * translucency * 0.6 * max(-facing, 0.0);

    vec3 tint = vec3(1.0);
#if SLIDE
    vec2 sides = vec2(textureSize(slide, 0));
    tint = to_light(textureLod(slide, 0.5 + (at.xy - 0.5) * min(sides.x, sides.y) / sides, 0.0).rgb);
#endif
    float soft = 0.5 + 0.5 * dot(normal, fill_direction(direction));
    vec3 light = lamp * tint * (visible * max(dot(normal, direction), 0.0) + through) + ambient + fill * fill_color * soft * soft * soft;
#if ALBEDO
    light *= texelFetch(roots, texel, 0).rgb;
#endif
    vec4 baked = vec4(light * sqrt(color), visible * dot(tint, vec3(0.2126, 0.7152, 0.0722)));
    result = position.a > least_cover ? baked : vec4(0.0);
}
