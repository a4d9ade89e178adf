// The model, with its scattered light and its highlights.
#if VERTEX
layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec2 in_uv;
layout(location = 3) in vec4 in_tangent;
layout(location = 4) in vec2 in_inset;
layout(location = 5) in vec3 in_color;
layout(location = 6) in vec4 in_map_uvs;
layout(location = 7) in vec2 in_material;
uniform mat4 to_screen;
#define VARYING out
#else
#define VARYING in
#endif

VARYING vec3 position;
VARYING vec3 normal;
// At an edge, a pixel's middle may lie outside its triangle, and so off its island.
centroid VARYING vec4 uvs;
#if NORMAL
VARYING vec4 tangent;
#endif
#if REMAPPED
centroid VARYING vec3 vertex_color;
VARYING vec4 map_uvs;
flat VARYING vec2 material;
#endif

#if VERTEX
void main() {
    position = in_position;
    normal = in_normal;
    uvs = vec4(in_uv, in_uv + in_inset);
#if NORMAL
    tangent = in_tangent;
#endif
#if REMAPPED
    vertex_color = in_color;
    map_uvs = in_map_uvs;
    material = in_material;
#endif
    gl_Position = to_screen * vec4(in_position, 1.0);
}
#else
uniform sampler2D light, normals, normal_map, specular_map;
uniform vec3 eye, direction, lamp;
uniform float fill, shine, roughness, exposure;

// GGX with Kelemen's visibility and Schlick's Fresnel term, times pi and the cosine.
float highlight(vec3 n, vec3 toward_eye, vec3 toward_light, float alpha) {
    vec3 both = toward_eye + toward_light;
    float squared = max(dot(both, both), 1e-3);
    vec3 half_way = both * inversesqrt(squared);
    float cosine = max(dot(n, half_way), 0.0);
    float lobe = alpha / (cosine * cosine * (alpha * alpha - 1.0) + 1.0);
    float grazing = 1.0 - dot(toward_eye, half_way);
    float fresnel = 0.028 + 0.972 * grazing * grazing * grazing * grazing * grazing;
    return lobe * lobe * fresnel / squared * max(dot(n, toward_light), 0.0);
}

// Krzysztof Narkowicz's fit of the ACES curve.
vec3 tone_mapped(vec3 x) {
    return clamp(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14), 0.0, 1.0);
}

vec3 read_map(sampler2D map, bool is_albedo) {
#if REMAPPED
    vec2 uv = is_albedo ? map_uvs.xy : map_uvs.zw;
    return remapped(map, is_albedo, uv, vec4(dFdx(uv), dFdy(uv)), material);
#else
    return texture(map, uvs.xy).rgb;
#endif
}

// Half of the albedo goes on before the blur, and half after.
vec3 albedo_root() {
    vec3 albedo = color;
#if ALBEDO
    albedo *= to_light(read_map(albedo_map, true));
#endif
#if REMAPPED
    albedo *= mix(vec3(1.0), max(vertex_color, 0.0), tinting);
#endif
    return sqrt(albedo);
}

void main() {
    vec3 n = normalize(normal);
#if NORMAL
    n = bumped(n, tangent, read_map(normal_map, false));
#endif
    float gloss = shine;
#if SPECULAR
    gloss *= read_map(specular_map, false).r;
#endif
    vec4 lit = textureLod(light, uvs.zw, 0.0);
    vec3 toward_eye = normalize(eye - position);
    float alpha = roughness * roughness;
    vec3 shining = lamp * lit.a * highlight(n, toward_eye, direction, alpha) +
                   fill * fill_color * highlight(n, toward_eye, fill_direction(direction), max(alpha, 0.3));
    vec3 code = to_code(tone_mapped(0.8 * exposure * (lit.rgb * albedo_root() + gloss * shining)));
#if SEAMS
    code = mix(code, vec3(0.0, 0.9, 1.0), textureLod(normals, uvs.xy, 0.0).a);
#endif
    result = vec4(code, 1.0);
}
#endif
