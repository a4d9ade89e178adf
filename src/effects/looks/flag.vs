// Diffuse and specular light.
out vec2 lighting;

const ivec2 quads = ivec2(64, 24);
const ivec2 corners[6] = ivec2[](ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(0, 1), ivec2(1, 0), ivec2(1, 1));
const float eye = 1.6;

// The flag is about 1 long, and is held at its left.
vec3 cloth(vec2 at, vec2 sides) {
    float time = GOBO_ANGLE(2.6);
    float flutter = 1.9 * time - GOBO_ANGLE(3.9);
    float phase = 6.2831853 * waves * (at.x - 0.22 * at.y) - time;
    float swell = 0.2 * strength / sqrt(waves) * (0.15 + 0.85 * at.x);
    float depth = swell * (sin(phase) + 0.25 * sin(1.9 * phase + 5.0 * at.y + flutter));
    vec2 sway = vec2(0.0, 0.35 * swell * cos(phase - 0.6) * sides.y / 0.56);
    return vec3((at - 0.5) * sides + sway, depth * sides.x);
}

void main() {
    int quad = gl_VertexID / 6;
    vec2 at = vec2(ivec2(quad % quads.x, quad / quads.x) + corners[gl_VertexID % 6]) / vec2(quads);
    vec2 sides = RENDERSIZE / max(RENDERSIZE.x, RENDERSIZE.y);
    vec3 point = cloth(at, sides);
    vec3 normal = normalize(cross(cloth(at + vec2(0.002, 0.0), sides) - point, cloth(at + vec2(0.0, 0.002), sides) - point));

    // Cloth that lies flat keeps the picture's own colours.
    vec3 light = normalize(vec3(-0.5, 0.35, 0.8));
    vec3 halfway = normalize(light + vec3(0.0, 0.0, 1.0));
    float gleam = pow(max(dot(normal, halfway), 0.0), 60.0) - pow(halfway.z, 60.0);
    lighting = vec2(0.35 + 0.65 * max(dot(normal, light), 0.0) / light.z, 0.4 * shine * max(gleam, 0.0));

    isf_FragNormCoord = at;
    gl_Position = vec4(2.0 * zoom * point.xy / sides, -0.25 * point.z, 1.0 - point.z / eye);
}
