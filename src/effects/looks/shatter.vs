// Diffuse and specular light.
flat out vec2 lighting;

const ivec2 corners[4] = ivec2[](ivec2(0, 0), ivec2(1, 0), ivec2(1, 1), ivec2(0, 1));
const float eye = 2.0;

uint scramble(uint bits) {
    bits = (bits ^ bits >> 15) * 0x9e3779b1u;
    bits = (bits ^ bits >> 13) * 0x85ebca77u;
    return bits ^ bits >> 16;
}

// Three numbers from -1 to 1.
vec3 chances(int key) {
    uint bits = scramble(uint(key) + scramble(uint(GOBO_SEED) + 1u));
    return vec3(uvec3(bits, bits >> 10, bits >> 20) & 1023u) / 511.5 - 1.0;
}

// As the header counts them.
ivec2 quads() {
    ivec2 size = ivec2(RENDERSIZE);
    int shorter = min(size.x, size.y);
    int along = min(1024, (rows * max(size.x, size.y) + shorter - 1) / shorter);
    return size.x >= size.y ? ivec2(along, rows) : ivec2(rows, along);
}

// A crossing of the grid, in pixels. All but the border's are moved, to whole pixels so that no seam shows.
vec2 crossing(ivec2 at) {
    vec2 free = vec2(greaterThan(at, ivec2(0))) * vec2(lessThan(at, quads()));
    vec2 moved = vec2(at) + 0.24 * free * chances(4 * (at.y * 2048 + at.x)).xy;
    return floor(moved / vec2(quads()) * RENDERSIZE + 0.5);
}

vec3 turned(vec3 v, vec3 axis, float angle) {
    return v + sin(angle) * cross(axis, v) + (1.0 - cos(angle)) * cross(axis, cross(axis, v));
}

void main() {
    int triangle = gl_VertexID / 3;
    int quad = triangle / 2;
    ivec2 origin = ivec2(quad % quads().x, quad / quads().x);
    int first = 2 * (triangle % 2) + (chances(4 * quad + 1).x > 0.0 ? 1 : 0);
    vec2 points[3];
    for (int i = 0; i < 3; ++i) points[i] = crossing(origin + corners[(first + i) % 4]);
    vec2 pixel = points[gl_VertexID % 3];

    float longer = max(RENDERSIZE.x, RENDERSIZE.y);
    vec2 centre = ((points[0] + points[1] + points[2]) / 3.0 - 0.5 * RENDERSIZE) / longer;
    float pulse = 0.5 + 0.5 * cos(GOBO_ANGLE(1.4));
    // Those in the middle, where a face is, move least.
    float flown = boom * pulse * (0.25 + 2.5 * length(centre));
    vec3 drift = chances(4 * triangle + 2);
    vec3 axis = normalize(chances(4 * triangle + 3) * vec3(1.0, 1.0, 0.5));
    float angle = 2.6 * flown * (1.0 + 0.5 * drift.x);

    vec3 arm = vec3((pixel - 0.5 * RENDERSIZE) / longer - centre, 0.0);
    vec3 flight = flown * vec3(0.3 * centre + 0.04 * drift.xy, 0.35 * drift.z);
    vec3 moved = flight + turned(arm, axis, angle) * (1.0 - shrink * pulse) - arm;

    // A triangle that lies flat keeps the picture's own colours.
    vec3 normal = turned(vec3(0.0, 0.0, 1.0), axis, angle);
    vec3 light = normalize(vec3(-0.5, 0.5, 0.8));
    vec3 halfway = normalize(light + vec3(0.0, 0.0, 1.0));
    float gleam = pow(abs(dot(normal, halfway)), 40.0) - pow(halfway.z, 40.0);
    lighting = vec2(0.4 + 0.6 * abs(dot(normal, light)) / light.z, 0.5 * shine * max(gleam, 0.0));

    isf_FragNormCoord = pixel / RENDERSIZE;
    gl_Position = vec4(2.0 * (pixel + moved.xy * longer) / RENDERSIZE - 1.0, -0.05 * moved.z, 1.0 - moved.z / eye);
}
