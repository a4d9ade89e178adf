/*{
    "ISFVSN": "2",
    "DESCRIPTION": "A picture tube: scan lines, phosphor stripes and curved glass",
    "CATEGORIES": ["Retro"],
    "GOBO_KEEPS_ALPHA": true,
    "INPUTS": [
        {"NAME": "inputImage", "TYPE": "image"},
        {"NAME": "rows", "LABEL": "Scan lines", "TYPE": "long", "DEFAULT": 120, "MIN": 10, "MAX": 540,
         "DESCRIPTION": "About how many scan lines a 16:9 picture has; each is a whole number of pixels, from 3"},
        {"NAME": "scanlines", "LABEL": "Line depth", "TYPE": "float", "DEFAULT": 0.7, "MIN": 0, "MAX": 1,
         "DESCRIPTION": "How dark it is between the lines"},
        {"NAME": "phosphors", "TYPE": "float", "DEFAULT": 0.3, "MIN": 0, "MAX": 1,
         "DESCRIPTION": "Strength of the red, green and blue stripes"},
        {"NAME": "curvature", "TYPE": "float", "DEFAULT": 0.35, "MIN": 0, "MAX": 1,
         "DESCRIPTION": "How far the glass bulges; 0 is flat, with square corners"},
        {"NAME": "halo", "TYPE": "float", "DEFAULT": 0.35, "MIN": 0, "MAX": 1,
         "DESCRIPTION": "Light that spreads in the glass"}
    ],
    "PASSES": [
        {"TARGET": "haze", "WIDTH": "ceil($WIDTH / max(1, sqrt($WIDTH * $HEIGHT) / 64))",
         "HEIGHT": "ceil($HEIGHT / max(1, sqrt($WIDTH * $HEIGHT) / 64))"},
        {"TARGET": "beam", "WIDTH": "ceil($WIDTH / 2)", "HEIGHT": "ceil($HEIGHT / max(3, round(sqrt($WIDTH * $HEIGHT * 9 / 16) / $rows)))"},
        {}
    ]
}*/

// `beam` has a row for each scan line.

vec3 color_at(vec2 at) {
    vec4 color = IMG_NORM_PIXEL(inputImage, at);
    return color.rgb * color.a;
}

vec4 hazy() {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 25; ++i) {
        vec3 color = color_at(isf_FragNormCoord + (vec2(i % 5, i / 5) - 2.0) * 0.6 / RENDERSIZE);
        sum += color * color;
    }
    return vec4(sqrt(sum / 25.0), 1.0);
}

// The three guns miss each other a little, and the amplifier softens the picture along the line.
vec4 scanned() {
    vec2 by = vec2(0.35 * IMG_SIZE(inputImage).y / IMG_SIZE(inputImage).x, 0.25) / RENDERSIZE.y;
    vec3 left = color_at(isf_FragNormCoord - by);
    vec3 right = color_at(isf_FragNormCoord + by);
    vec3 color = mix(left, right, vec3(0.85, 0.5, 0.15));
    vec3 spread = IMG_THIS_PIXEL(haze).rgb;
    color += 0.6 * halo * spread * spread * (1.0 - color);
    vec2 away = 2.0 * isf_FragNormCoord - 1.0;
    away *= away;
    return vec4(color * (1.0 - min(1.2 * curvature, 0.6) * dot(away, away) * 0.5), 1.0);
}

vec4 shown() {
    vec2 away = 2.0 * isf_FragNormCoord - 1.0;
    away *= 1.0 + curvature * vec2(0.1, 0.14) * away.yx * away.yx;
    vec2 at = 0.5 + 0.5 * away;
    float corner = 0.12 * curvature * RENDERSIZE.y;
    float inside = clamp(corner + 0.5 - length(max((abs(away) - 1.0) * 0.5 * RENDERSIZE + corner + 0.5, 0.0)) + 0.5, 0.0, 1.0);

    float line = at.y * IMG_SIZE(beam).y;
    vec3 color = IMG_NORM_PIXEL(beam, vec2(at.x, mix(line, floor(line) + 0.5, 0.6 * scanlines) / IMG_SIZE(beam).y)).rgb;
    // A cosine, since sharper lines would make moiré when the picture is scaled. A bright beam is wider.
    float peak = max(color.r, max(color.g, color.b));
    color *= 1.0 + scanlines * (0.12 - (0.95 - 0.62 * peak) * cos(6.2832 * line));
    float stripe = gl_FragCoord.x / max(3.0, floor(RENDERSIZE.y / IMG_SIZE(beam).y + 0.5));
    color *= 1.0 + phosphors * (abs(fract(stripe + vec3(0.0, 0.6667, 0.3333)) - 0.5) * 3.0 - 0.75);
    float alpha = IMG_NORM_PIXEL(inputImage, at).a;
    return vec4(color * inside / max(alpha, 0.25), alpha);
}

void main() {
    if (PASSINDEX == 0) gl_FragColor = hazy();
    if (PASSINDEX == 1) gl_FragColor = scanned();
    if (PASSINDEX == 2) gl_FragColor = shown();
}
