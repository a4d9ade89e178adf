/*{
    "ISFVSN": "2",
    "DESCRIPTION": "A cartoon: flat colours with inked outlines",
    "CATEGORIES": ["Stylize"],
    "GOBO_KEEPS_ALPHA": true,
    "GOBO_PREMULTIPLIED": true,
    "GOBO_AUTOLIGHT": true,
    "GOBO_LOCAL_CONTRAST": 0.25,
    "INPUTS": [
        {"NAME": "inputImage", "TYPE": "image"},
        {"NAME": "levels", "TYPE": "long", "DEFAULT": 5, "MIN": 2, "MAX": 16,
         "DESCRIPTION": "Levels of brightness"},
        {"NAME": "passes", "LABEL": "Smoothing", "TYPE": "long", "DEFAULT": 1, "MIN": 1, "MAX": 4,
         "DESCRIPTION": "How far detail is smoothed away"},
        {"NAME": "saturation", "TYPE": "float", "DEFAULT": 1.3, "MIN": 0, "MAX": 4,
         "DESCRIPTION": "0 is grey"},
        {"NAME": "threshold", "TYPE": "float", "DEFAULT": 0.01, "MIN": 0, "MAX": 1, "GOBO_UNIT": "of white",
         "DESCRIPTION": "How much darker than its surroundings a line must be; lower finds more"},
        {"NAME": "outline", "TYPE": "color", "DEFAULT": [0, 0, 0, 1],
         "DESCRIPTION": "The lines; 00000000 for none"}
    ],
    "PASSES": [
        {"TARGET": "calm", "WIDTH": "ceil($WIDTH / max(1, round(sqrt($WIDTH * $HEIGHT) / 480)))",
         "HEIGHT": "ceil($HEIGHT / max(1, round(sqrt($WIDTH * $HEIGHT) / 480)))"},
        {"TARGET": "calm"},
        {"TARGET": "calm"},
        {"TARGET": "lines", "WIDTH": "ceil($WIDTH / max(1, round(sqrt($WIDTH * $HEIGHT) / 480)))",
         "HEIGHT": "ceil($HEIGHT / max(1, round(sqrt($WIDTH * $HEIGHT) / 480)))"},
        {"TARGET": "calm"},
        {"TARGET": "calm"},
        {"TARGET": "paint", "WIDTH": "ceil($WIDTH / max(1, round(sqrt($WIDTH * $HEIGHT) / 480)))",
         "HEIGHT": "ceil($HEIGHT / max(1, round(sqrt($WIDTH * $HEIGHT) / 480)))"},
        {}
    ]
}*/

// After Winnemöller, Olsen and Gooch (2006): a bilateral filter flattens the picture and keeps its edges, and a
// difference of Gaussians finds the lines, which are then smoothed along their own direction. All but the last
// pass work at about 640x360.

const vec3 luma_weights = vec3(0.2126, 0.7152, 0.0722);
const float zero = 128.0 / 255.0;

vec4 near(sampler2D image, ivec2 by) {
    return texelFetch(image, clamp(ivec2(gl_FragCoord.xy) + by, ivec2(0), ivec2(RENDERSIZE) - 1), 0);
}

// Luma and two colour differences, all times alpha.
vec4 shrunk() {
    vec2 by = 0.25 / RENDERSIZE * step(2.5, IMG_SIZE(inputImage).x / RENDERSIZE.x);
    vec4 color = 0.5 * (IMG_NORM_PIXEL(inputImage, isf_FragNormCoord + by) + IMG_NORM_PIXEL(inputImage, isf_FragNormCoord - by));
    float luma = dot(color.rgb, luma_weights);
    return vec4(luma, 0.5 * (color.rb - luma) + zero, color.a);
}

vec4 bilateral(ivec2 along, float tolerance) {
    vec4 here = near(calm, ivec2(0));
    vec4 sum = here;
    float total = 1.0;
    for (int i = 1; i <= 2; ++i) {
        for (int side = -1; side < 2; side += 2) {
            vec4 other = near(calm, i * side * along);
            vec4 apart = (other - here) * vec4(1.0, 3.0, 3.0, 8.0) / tolerance;
            float like = max(1.0 - dot(apart, apart), 0.0);
            float weight = like * like * (1.0 - 0.08 * float(i * i));
            sum += weight * other;
            total += weight;
        }
    }
    return sum / total;
}

float luma_near(ivec2 by) {
    vec4 color = near(calm, by);
    return color.r / max(color.a, 1e-3);
}

// How much darker a pixel is than a ring about it, and the way that its edge runs, with the angle doubled so
// that both sides of a line agree.
vec4 darkness() {
    float east = luma_near(ivec2(2, 0)), west = luma_near(ivec2(-2, 0));
    float north = luma_near(ivec2(0, 2)), south = luma_near(ivec2(0, -2));
    vec4 corners = vec4(luma_near(ivec2(1, 1)), luma_near(ivec2(-1, 1)), luma_near(ivec2(1, -1)), luma_near(ivec2(-1, -1)));
    float ring = 0.19 * (east + west + north + south) + 0.06 * dot(corners, vec4(1.0));
    vec2 slope = vec2(east - west + dot(corners, vec4(1.0, -1.0, 1.0, -1.0)), north - south + dot(corners, vec4(1.0, 1.0, -1.0, -1.0)));
    vec2 doubled = vec2(slope.x * slope.x - slope.y * slope.y, 2.0 * slope.x * slope.y) / (length(slope) + 1e-3);
    return vec4(3.0 * (ring - luma_near(ivec2(0))), doubled, 0.0) + zero;
}

float along_edge() {
    vec3 around = near(lines, ivec2(1, 0)).rgb + near(lines, ivec2(-1, 0)).rgb + near(lines, ivec2(0, 1)).rgb + near(lines, ivec2(0, -1)).rgb - 4.0 * zero;
    vec2 doubled = normalize(around.gb + vec2(1e-4, 0.0));
    vec2 across = sqrt(max(0.5 + 0.5 * vec2(doubled.x, -doubled.x), 0.0)) * vec2(1.0, doubled.y < 0.0 ? -1.0 : 1.0);
    vec2 along = vec2(-across.y, across.x);
    float sum = 0.2 * (near(lines, ivec2(0)).r - zero) + 0.07 * around.r;
    for (int side = -1; side < 2; side += 2) {
        sum += 0.16 * (near(lines, side * ivec2(round(1.7 * along))).r - zero);
        sum += 0.10 * (near(lines, side * ivec2(round(3.0 * along))).r - zero);
    }
    return sum + zero;
}

// The last pass needs only this: luma, two colour differences and the line.
vec4 gathered() {
    vec4 color = (near(calm, ivec2(0)) + near(calm, ivec2(1)) + near(calm, ivec2(-1))) / 3.0;
    vec3 plain = (color.rgb - vec3(0.0, zero, zero)) / max(color.a, 1e-3);
    // Skin gets less of the added colour than what is vivid, or it would look sunburnt.
    float vivid = smoothstep(0.1, 0.25, length(plain.gb));
    return vec4(plain.r, plain.gb * mix(min(saturation, pow(saturation + 1e-6, 0.3)), saturation, vivid) + zero, along_edge());
}

vec4 painted() {
    vec4 here = IMG_THIS_PIXEL(paint);
    // A step is crisp where the picture changes fast, and soft on a wall or a cheek, where it would be a blotch.
    float place = here.r * float(levels) - 0.5;
    float level = clamp(floor(place) + clamp((fract(place) - 0.5) / (fwidth(place) + 0.18) + 0.5, 0.0, 1.0), 0.0, float(levels - 1));
    float share = (level + 0.5) / float(levels);
    float luma = share * (1.36 - 0.3 * share) - 0.02;
    vec2 apart = 2.0 * (here.gb - zero) * min((luma + 0.1) / (here.r + 0.1), 1.1);
    vec3 rgb = luma + vec3(apart.x, -dot(apart, luma_weights.rb) / luma_weights.g, apart.y);

    float ink = smoothstep(-0.002, 0.012, (here.a - zero) / 3.0 - threshold);
    return vec4(mix(rgb, outline.rgb, ink * outline.a), 1.0) * texelFetch(inputImage, ivec2(gl_FragCoord.xy), 0).a;
}

void main() {
    if (PASSINDEX == 0) gl_FragColor = shrunk();
    if (PASSINDEX == 1) gl_FragColor = bilateral(ivec2(1, 0), 0.13);
    if (PASSINDEX == 2) gl_FragColor = bilateral(ivec2(0, 1), 0.13);
    if (PASSINDEX == 3) gl_FragColor = darkness();
    if (PASSINDEX == 4) gl_FragColor = bilateral(ivec2(2 + passes, 0), 0.17 + 0.04 * float(passes));
    if (PASSINDEX == 5) gl_FragColor = bilateral(ivec2(0, 2 + passes), 0.17 + 0.04 * float(passes));
    if (PASSINDEX == 6) gl_FragColor = gathered();
    if (PASSINDEX == 7) gl_FragColor = painted();
}
