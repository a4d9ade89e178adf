/*{
    "ISFVSN": "2",
    "DESCRIPTION": "The picture as a relief in metal, under a moving light",
    "CATEGORIES": ["Stylize"],
    "GOBO_KEEPS_ALPHA": true,
    "GOBO_AUTOLIGHT": true,
    "INPUTS": [
        {"NAME": "inputImage", "TYPE": "image"},
        {"NAME": "mode", "TYPE": "long", "VALUES": [0, 1], "LABELS": ["normal", "height"], "DEFAULT": 1,
         "DESCRIPTION": "Read red, green and blue as the surface's normal, or luma as its height"},
        {"NAME": "canvas", "TYPE": "color", "DEFAULT": [0.9412, 0.7216, 0.4078, 1],
         "DESCRIPTION": "The surface's colour"},
        {"NAME": "depth", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 8,
         "DESCRIPTION": "How steep the relief is"},
        {"NAME": "shine", "TYPE": "float", "DEFAULT": 0.6, "MIN": 0, "MAX": 2,
         "DESCRIPTION": "Strength of the highlights"},
        {"NAME": "speed", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 8,
         "DESCRIPTION": "How fast the light circles; 0 holds it still"},
        {"NAME": "period", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 3600, "GOBO_UNIT": "seconds",
         "DESCRIPTION": "Its motion repeats after this long, for a loop that does not jump; 0 is off"}
    ],
    "PASSES": [
        {"TARGET": "heights", "FLOAT": true, "WIDTH": "ceil($WIDTH / max(1, sqrt($WIDTH * $HEIGHT) / 480))",
         "HEIGHT": "ceil($HEIGHT / max(1, sqrt($WIDTH * $HEIGHT) / 480))"},
        {"TARGET": "heights"},
        {"TARGET": "relief", "WIDTH": "ceil($WIDTH / max(1, sqrt($WIDTH * $HEIGHT) / 480))",
         "HEIGHT": "ceil($HEIGHT / max(1, sqrt($WIDTH * $HEIGHT) / 480))"},
        {}
    ]
}*/

const vec3 luma_weights = vec3(0.2126, 0.7152, 0.0722);

// With mode=height, the first two passes blur luma twice over: a little for detail, and more for the rounded
// forms under it.

float luma_at(vec2 by) { return dot(IMG_NORM_PIXEL(inputImage, isf_FragNormCoord + by / RENDERSIZE).rgb, luma_weights); }

vec2 heights_at(ivec2 by) {
    return texelFetch(heights, clamp(ivec2(gl_FragCoord.xy) + by, ivec2(0), ivec2(RENDERSIZE) - 1), 0).rg;
}

vec4 blurred() {
    vec2 sum = vec2(0.0);
    vec2 total = vec2(0.0);
    for (int i = -3; i <= 3; ++i) {
        int by = i * (abs(i) + 1) / 2;
        vec2 weights = exp(-float(by * by) / vec2(2.0, 30.0)) * vec2(1.0, max(1.0, float(abs(i))));
        sum += weights * (PASSINDEX == 0 ? vec2(luma_at(vec2(by, 0.0))) : heights_at(ivec2(0, by)));
        total += weights;
    }
    return vec4(sum / total, 0.0, 1.0);
}

// The fall to the right and upward, and how much light gets into the hollows.
vec4 surface() {
    vec2 across = heights_at(ivec2(-1, 0)) - heights_at(ivec2(1, 0));
    vec2 up = heights_at(ivec2(0, -1)) - heights_at(ivec2(0, 1));
    vec2 fall = vec2(dot(across, vec2(2.5, 8.0)), dot(up, vec2(2.5, 8.0)));
    vec2 here = heights_at(ivec2(0));
    return vec4(0.5 * fall / (1.0 + length(fall)) + 128.0 / 255.0, 0.25 + 0.8 * here.r + 0.8 * (here.r - here.g), 1.0);
}

vec4 shaded() {
    vec4 color = texelFetch(inputImage, ivec2(gl_FragCoord.xy), 0);
    vec4 raised = IMG_THIS_PIXEL(relief);
    // A camera's picture is no true normal map, so its normals are kept from facing away.
    vec3 coded = vec3(2.0 * color.rg - 256.0 / 255.0, max(2.0 * color.b - 1.0, 0.0) * 0.6 + 0.4);
    vec3 normal = normalize((mode == 0 ? coded : vec3(4.4 * (raised.rg - 128.0 / 255.0), 1.0)) * vec3(depth, depth, 1.0));
    float open = mode == 0 ? 1.0 : raised.b;

    float angle = 0.9 + GOBO_ANGLE(0.8);
    vec2 place = (isf_FragNormCoord - 0.5) * RENDERSIZE / max(RENDERSIZE.x, RENDERSIZE.y);
    vec3 light = normalize(vec3(0.55 * vec2(cos(angle), sin(angle)) - place, 0.6));
    float diffuse = max(dot(normal, light), 0.0);
    float specular = max(dot(normal, normalize(light + vec3(0.0, 0.0, 1.0))), 0.0);
    for (int i = 0; i < 5; ++i) specular *= specular;
    // Metal deepens in colour toward its shadows, and catches the cool light of the room on its far sides.
    float lit = (0.16 + 0.84 * diffuse) * open;
    vec3 body = canvas.rgb * mix(canvas.rgb, vec3(1.0), lit) * lit;
    vec3 room = vec3(0.1, 0.17, 0.26) * max(-dot(normal.xy, light.xy), 0.0) * 2.0;
    return vec4(body + shine * (room + 0.8 * specular * open * mix(canvas.rgb, vec3(1.0), 0.6)), color.a * canvas.a);
}

void main() {
    gl_FragColor = PASSINDEX < 2 ? blurred() : PASSINDEX == 2 ? surface() : shaded();
}
